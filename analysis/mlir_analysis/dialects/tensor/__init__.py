"""The tensor dialect."""

from ...definitions.dialect import Dialect
from ...definitions.op_syntax import CAST, CONVENTIONAL, OPERAND_TYPES, RESULT_TYPE_FIRST, VIEW, OpSyntax
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import FIRST, INDEX, OUTPUTS, SECOND, UNWRITTEN, ElementOf

DIALECT = Dialect("tensor")

DIALECT.define("cast bitcast", syntax=CAST)
DIALECT.define("empty generate", syntax=OpSyntax(results=[FIRST], operands=[INDEX], needs_type=True))
DIALECT.define("splat", syntax=RESULT_TYPE_FIRST)
DIALECT.define("from_elements", syntax=OpSyntax(results=[FIRST], operands=[ElementOf(FIRST)], needs_type=True))
DIALECT.define("dim rank", syntax=OpSyntax(results=[INDEX], operands=[FIRST, INDEX], needs_type=True))
DIALECT.define("extract", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, INDEX], needs_type=True))
DIALECT.define("insert", syntax=OpSyntax(results=[FIRST], operands=[ElementOf(FIRST), FIRST, INDEX], needs_type=True))
DIALECT.define("extract_slice collapse_shape expand_shape pad", syntax=VIEW)
DIALECT.define(
    "insert_slice parallel_insert_slice",
    syntax=OpSyntax(results=[SECOND], operands=[FIRST, SECOND, INDEX], needs_type=True),
)
DIALECT.define("pack unpack", syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN]))
DIALECT.define("concat reshape gather scatter", syntax=CONVENTIONAL)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
