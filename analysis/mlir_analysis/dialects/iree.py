"""IREE's commonest ops. Conventions read the rest."""

from ..syntax.op_syntax import OpSyntax
from .dialect import FUNCTION, INDEX, TERMINATOR, TYPED, Control, Dialect, Flow

# Each row of these repeats the scope and the buffer.
_ROWS = OpSyntax(results="?", operands="?", merges_repeats=True)

DIALECTS = [
    Dialect("stream", {"cmd.parameter.load cmd.parameter.gather cmd.parameter.scatter": _ROWS}),
    Dialect("io_parameters", {"load gather scatter": _ROWS}),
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
