"""linalg and tosa."""

from ..syntax.op_syntax import OpSyntax
from .dialect import INDEX, TERMINATOR, Dialect

DIALECTS = [
    Dialect(
        "linalg",
        {
            "*": OpSyntax(results="outputs or outs"),
            "index": INDEX,
            "yield": TERMINATOR,
            "pack unpack": OpSyntax(results="outputs", operands="?"),
            "map reduce": OpSyntax(results="outs", parameters=True, payload=True),
        },
    ),
    Dialect("tosa", {"yield": TERMINATOR, "while_loop cond_if": OpSyntax(operands="?", arguments="operands")}),
]
