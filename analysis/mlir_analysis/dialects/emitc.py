"""EmitC, which prints its ops without their prefix inside its own functions and loops."""

from ..syntax.op_syntax import OpSyntax
from .dialect import Dialect

DIALECTS = [
    Dialect(
        "emitc",
        {"call_opaque": OpSyntax(quotes=True)},
        statements="assign call_opaque class declare_func do field file for global if include switch verbatim",
    )
]
