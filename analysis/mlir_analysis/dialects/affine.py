"""The affine dialect."""

from ..syntax.op_syntax import OpSyntax
from .dialect import INDEX, TERMINATOR, Control, Dialect, Flow

DIALECTS = [
    Dialect(
        "affine",
        {
            "apply min max": INDEX,
            "linearize_index": OpSyntax(results="t0 or index", operands="?"),
            "delinearize_index": OpSyntax(results="t0 or index", operands="?"),
            "load": OpSyntax(results="element(t0)", operands="t0, index", merges_repeats=True),
            "store": OpSyntax(operands="element(t0), t0, index", merges_repeats=True),
            "vector_load": OpSyntax(results="t1", operands="t0, index", merges_repeats=True),
            "for": OpSyntax(results="outputs", operands="?", arguments="index, results"),
            "parallel": OpSyntax(results="outputs", operands="?", arguments="index"),
            "if": OpSyntax(results="outputs", operands="?"),
            "yield": TERMINATOR,
        },
        {"for": Flow(Control.FOR), "if": Flow(Control.BRANCH, first_operand=None)},
    )
]
