"""Which ops may reach a variable that they are not given, by running code that the file does not show."""

from ...definitions.registry import Registry
from ...definitions.resources import DefaultReach, Reach
from ...syntax.form import Form
from ...syntax.per_form import per_form

_CLOSED_DIALECTS = {
    *("affine", "arith", "bufferization", "builtin", "cf", "complex", "func", "index", "linalg", "math", "memref"),
    *("quant", "quantfork", "scf", "shape", "sparse_tensor", "tensor", "tosa", "ub", "vector"),
    *("chlo", "mhlo", "stablehlo"),
}
"""They know nothing of resources, so their ops touch only what they are given, unless a definition says more."""


@per_form
def reach_of(form: Form) -> Reach:
    """What the ops of a form may touch."""
    return reach_by_name(form.name, form.registry)


def reach_by_name(name: str, registry: Registry) -> Reach:
    """What the op's definition says, or else its dialect. An op that neither knows may touch anything."""
    if own := registry.op(name).interface(Reach):
        return own
    if default := registry.dialect_interface(name, DefaultReach):
        return default.of(name)
    return Reach.OPERANDS if name.partition(".")[0] in _CLOSED_DIALECTS else Reach.UNKNOWN
