"""StableHLO, MHLO and CHLO. The first two share their ops' syntax."""

from ..syntax.op_syntax import OpSyntax
from .dialect import SAME, TERMINATOR, Control, Dialect, Flow

_SYNTAX = {
    # One type stands for the operands and the result alike. Otherwise a function type is written.
    "*": SAME,
    "constant iota": OpSyntax(results="t0", needs_type=True),
    "return": TERMINATOR,
    "select": OpSyntax(results="t1", operands="t0, t1", needs_type=True),
    "complex tuple": OpSyntax(results="t0", operands="?", needs_type=True),
    "optimization_barrier": OpSyntax(results="types", operands="types"),
    "trace": OpSyntax(operands="t0"),
    "reduce": OpSyntax(interleaved=True, parameters=True, needs_type=True, ordered=True),
    "while": OpSyntax(results="types", operands="types", arguments="types", shares_arguments=True, ordered=True),
}
_FLOW = {
    "optimization_barrier": Flow(Control.FORWARD),
    "composite": Flow(Control.CALL, ("decomposition",)),
    "if case": Flow(Control.BRANCH, first_operand=None),
    "while": Flow(Control.WHILE),
}

DIALECTS = [
    Dialect("stablehlo", _SYNTAX, _FLOW),
    Dialect("mhlo", _SYNTAX, _FLOW),
    Dialect("chlo", {"constant": _SYNTAX["constant iota"], "top_k": OpSyntax(results="outputs", operands="inputs")}),
]
