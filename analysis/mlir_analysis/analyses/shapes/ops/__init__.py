"""Which rule each op has. A dialect's table is loaded when its first op is met."""

from functools import cache
from importlib import import_module

from ....dialects.dialect import by_full_name
from ..op_facts import Rule

_FILES = {
    "stablehlo mhlo chlo": "hlo",
    "tf": "tf",
    "arith math index affine shape": "scalars",
    "tensor memref bufferization linalg": "tensors",
}


def rule_for(name: str) -> Rule | None:
    rules = _rules(dialect := name.partition(".")[0])
    return rules.get(name) or rules.get(f"{dialect}.*")


@cache
def _rules(dialect: str) -> dict[str, Rule]:
    file = next((file for names, file in _FILES.items() if dialect in names.split()), None)
    return by_full_name(dialect, import_module(f"{__name__}.{file}").RULES[dialect]) if file else {}
