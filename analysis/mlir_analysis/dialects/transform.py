"""transform and pdl."""

from ..syntax.op_syntax import OpSyntax
from .dialect import FUNCTION, TERMINATOR, Dialect

DIALECTS = [
    Dialect("transform", {"named_sequence": FUNCTION, "yield": TERMINATOR}),
    Dialect(
        "pdl",
        {
            "pattern": OpSyntax(symbol=True, isolated=True, default_dialect="pdl"),
            "operation": OpSyntax(results="!pdl.operation", operands="?", quotes=True),
            "operand result": OpSyntax(results="!pdl.value", operands="?"),
            "operands": OpSyntax(results="!pdl.range<value>", operands="?"),
            "results": OpSyntax(results="outputs or !pdl.range<value>", operands="?"),
            "attribute": OpSyntax(results="!pdl.attribute", operands="?"),
            "type": OpSyntax(results="!pdl.type"),
            "types": OpSyntax(results="!pdl.range<type>"),
            "apply_native_constraint apply_native_rewrite": OpSyntax(results="types", operands="?", quotes=True),
        },
        statements="apply_native_constraint apply_native_rewrite erase replace rewrite",
    ),
]
