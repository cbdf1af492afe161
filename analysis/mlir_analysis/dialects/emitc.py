"""EmitC, which prints its ops without their prefix inside its own functions and loops."""

from ..definitions.dialect import Dialect
from ..definitions.moving import FunctionKind
from ..definitions.op_syntax import OpSyntax

DIALECT = Dialect(
    "emitc",
    bare_statements="assign call_opaque class declare_func do field file for global if include switch verbatim",
    interfaces=[FunctionKind("emitc.func", "emitc.return", most_results=1)],
)

DIALECT.define("call_opaque", syntax=OpSyntax(has_quoted_name=True))
