"""Structured control flow: scf and async."""

from ..syntax.op_syntax import OpSyntax
from .dialect import TERMINATOR, Control, Dialect, Flow

_REGIONS = OpSyntax(results="outputs", operands="?", ordered=True)

DIALECTS = [
    Dialect(
        "scf",
        {
            "yield reduce reduce.return": TERMINATOR,
            "condition": OpSyntax(operands="i1, inputs"),
            "if execute_region index_switch": _REGIONS,
            "for": OpSyntax(results="outputs", operands="?", arguments="t0 or index, results", ordered=True),
            "while": OpSyntax(arguments="inputs", ordered=True),
            "forall": OpSyntax(results="outputs", operands="?", arguments="*index, results", ordered=True),
            "parallel": OpSyntax(results="outputs", operands="?", arguments="index", ordered=True),
        },
        {
            "if index_switch": Flow(Control.BRANCH, first_operand=None),
            "execute_region": Flow(Control.INLINE),
            "for": Flow(Control.FOR),
            "while": Flow(Control.WHILE),
        },
    ),
    Dialect("async", {"execute": OpSyntax(results="?", operands="?", parameters=True, unwraps="!async.value")}),
]
