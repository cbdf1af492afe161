"""IREE's commonest ops. Conventions read the rest."""

from ..syntax.op_syntax import OpSyntax
from .dialect import FUNCTION, INDEX, TERMINATOR, TYPED, Control, Dialect, Flow

DIALECTS = [
    Dialect(
        "util",
        {
            "func": FUNCTION,
            "return": TERMINATOR,
            "global": OpSyntax(symbol=True),
            "assume.int optimization_barrier": OpSyntax(results="types", operands="?"),
            "align global.load global.address": TYPED,
        },
        {"call": Flow(Control.CALL, ("callee",))},
    ),
    Dialect("hal", {"interface.binding.subspan": TYPED, "return": TERMINATOR}),
    Dialect("iree_tensor_ext", {"dispatch.workload.ordinal dispatch.workgroup_count_from_slice": INDEX}),
]
