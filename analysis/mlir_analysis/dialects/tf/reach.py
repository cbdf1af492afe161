"""Which ops may reach a variable that they are not given, by running code that the file does not show."""

from enum import Enum
from functools import cache
from pathlib import Path

from ...syntax.form import Form
from .tables import by_full_name


class Reach(Enum):
    """What an op may touch besides its regions and the functions that it names. Each value ends "it ..."."""

    OPERANDS = "touches only what it is given"
    BUILDS_DATASET = "builds a dataset from its operands"
    RUNS_DATASET = "runs a dataset that may have been built elsewhere"
    PYTHON = "runs Python code"
    FOREIGN = "runs code that this file does not show"
    PEER = "hands over to code that runs elsewhere"
    INITIALIZER = "runs the model's initializer"
    UNKNOWN = "is not a known op, and may run code"

    @property
    def is_closed(self) -> bool:
        """Whether the op surely leaves alone every variable that it is not given."""
        return self in (Reach.OPERANDS, Reach.BUILDS_DATASET)


_CLOSED_DIALECTS = {
    *("affine", "arith", "bufferization", "builtin", "cf", "complex", "func", "index", "linalg", "math", "memref"),
    *("quant", "quantfork", "scf", "shape", "sparse_tensor", "tensor", "tosa", "ub", "vector"),
    *("chlo", "mhlo", "stablehlo", "tf_device", "tf_executor", "tf_saved_model", "tfl"),
}
"""Their ops touch only what they are given, but for those in `_DECLARED`."""

_HLO = {"custom_call": Reach.FOREIGN, "send recv": Reach.PEER}
_DECLARED = {
    # MLIR's own TensorFlow ops, which the registry does not have.
    **by_full_name(
        "tf",
        {
            "IfRegion CaseRegion WhileRegion Yield LegacyCall MlirLocalVarOp": Reach.OPERANDS,
            "_TPUDeviceOrdinalPlaceholder DTensorLayout": Reach.OPERANDS,
            "GeneratorDatasetRegion": Reach.BUILDS_DATASET,
            "MlirPassthroughOp": Reach.FOREIGN,
        },
    ),
    **by_full_name("tf_device", {"remote_run send receive": Reach.PEER}),
    **by_full_name("tfl", {"custom custom_tf": Reach.FOREIGN, "call_once": Reach.INITIALIZER}),
    **by_full_name("stablehlo", _HLO),
    **by_full_name("mhlo", _HLO),
    "func.call_indirect": Reach.FOREIGN,
}

PRIVATE_ITERATORS = frozenset(by_full_name("tf", {"AnonymousIterator AnonymousIteratorV2 AnonymousIteratorV3": None}))
"""Each gives a new iterator, which has no dataset yet."""


def reach_of(form: Form) -> Reach:
    """What the ops of a form may touch. An op that nothing here knows may touch anything."""
    found: Reach | None = form.cache.get(Reach)
    if found is None:
        found = form.cache[Reach] = reach_by_name(form.name)
    return found


def reach_by_name(name: str) -> Reach:
    """`reach_of`, given an op's full name."""
    default = Reach.OPERANDS if name.partition(".")[0] in _CLOSED_DIALECTS else Reach.UNKNOWN
    return _DECLARED.get(name) or _registry().get(name, default)


@cache
def _registry() -> dict[str, Reach]:
    _heading, *paragraphs = Path(__file__).with_name("tf_ops.txt").read_text(encoding="utf-8").split("\n\n")
    return {f"tf.{name}": Reach[group] for group, *names in map(str.split, paragraphs) for name in names}
