"""EmitC, which prints its ops without their prefix inside its own functions and loops."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import OpSyntax

DIALECT = Dialect(
    "emitc", bare_statements="assign call_opaque class declare_func do field file for global if include switch verbatim"
)

DIALECT.define("call_opaque", syntax=OpSyntax(has_quoted_name=True))
