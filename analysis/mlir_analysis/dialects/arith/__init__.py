"""The arith dialect."""

from ...definitions.dialect import Dialect
from ...definitions.op_syntax import CAST, PREDICATE, SAME_TYPES, OpSyntax
from ...definitions.type_rules import BOOLEAN_LITERAL, FIRST, LAST, SECOND, UNWRITTEN, Either

DIALECT = Dialect("arith")

DIALECT.define("*", syntax=SAME_TYPES)
DIALECT.define(
    "extf extsi extui truncf trunci fptosi fptoui sitofp uitofp index_cast index_castui bitcast", syntax=CAST
)
DIALECT.define("scaling_extf scaling_truncf convertf", syntax=CAST)
DIALECT.define("constant", syntax=OpSyntax(results=[Either(FIRST, BOOLEAN_LITERAL)]))
DIALECT.define("cmpi cmpf", syntax=PREDICATE)
DIALECT.define("select", syntax=OpSyntax(results=[LAST], operands=[UNWRITTEN, LAST], needs_type=True))
DIALECT.define("addui_extended subui_extended", syntax=OpSyntax(results=[FIRST, SECOND], operands=[FIRST]))
