"""Which rule each op has. A dialect's table is loaded when its first op is met."""

from functools import cache
from importlib import import_module

from ....dialects.tf.tables import by_full_name
from ..op_facts import Rule

_FILES = {
    "stablehlo mhlo chlo": "hlo",
    "tf": "tf",
    "arith math index affine shape": "scalars",
    "tensor memref bufferization linalg": "tensors",
}

READS_ONLY_SHAPE = frozenset(
    [
        "tf.Shape",
        "tf.ShapeN",
        "tf.Size",
        "tf.Rank",
        "tf.ZerosLike",
        "tf.OnesLike",
        "stablehlo.get_dimension_size",
        "mhlo.get_dimension_size",
        "chlo.constant_like",
        "shape.shape_of",
        "shape.dim",
        "tensor.dim",
        "tensor.rank",
    ]
)
"""Ops that may be folded without their operand ever being computed."""


def all_rules() -> dict[str, Rule]:
    """Every rule, by its op's full name. `dialect.*` stands for the dialect's other ops."""
    return {name: rule for names in _FILES for dialect in names.split() for name, rule in _rules(dialect).items()}


def rule_for(name: str) -> Rule | None:
    """The rule of the op with this full name, if it has one."""
    rules = _rules(dialect := name.partition(".")[0])
    return rules.get(name) or rules.get(f"{dialect}.*")


@cache
def _rules(dialect: str) -> dict[str, Rule]:
    file = next((file for names, file in _FILES.items() if dialect in names.split()), None)
    return by_full_name(dialect, import_module(f"{__name__}.{file}").RULES[dialect]) if file else {}
