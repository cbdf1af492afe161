"""The complex dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import CAST, RESULT_TYPE_FIRST, OpSyntax
from ..definitions.resources import CLOSED
from ..definitions.type_rules import FIRST, I1, ElementOf

DIALECT = Dialect("complex", interfaces=[CLOSED])

DIALECT.define("*", syntax=RESULT_TYPE_FIRST)
DIALECT.define("abs re im angle", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST]))
DIALECT.define("eq neq", syntax=OpSyntax(results=[I1], operands=[FIRST]))
DIALECT.define("bitcast", syntax=CAST)
