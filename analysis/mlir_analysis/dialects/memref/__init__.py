"""The memref dialect."""

from ...definitions.dialect import Dialect
from ...definitions.op_syntax import CAST, CONVENTIONAL, OPERAND_TYPES, RESULT_TYPE_FIRST, VIEW, OpSyntax
from ...definitions.traits import RETURN_TRAITS, SYMBOL
from ...definitions.type_rules import FIRST, INDEX, UNWRITTEN, WRITTEN, ElementOf

DIALECT = Dialect("memref")

DIALECT.define("alloc alloca", syntax=OpSyntax(results=[FIRST], operands=[INDEX], needs_type=True))
DIALECT.define("get_global assume_alignment", syntax=RESULT_TYPE_FIRST)
DIALECT.define("global", traits=[SYMBOL], syntax=CONVENTIONAL)
DIALECT.define("cast memory_space_cast transpose", syntax=CAST)
DIALECT.define("dim rank", syntax=OpSyntax(results=[INDEX], operands=[FIRST, INDEX], needs_type=True))
DIALECT.define("load", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, INDEX], needs_type=True))
DIALECT.define("store", syntax=OpSyntax(operands=[ElementOf(FIRST), FIRST, INDEX], needs_type=True))
DIALECT.define("generic_atomic_rmw", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, INDEX]))
DIALECT.define("atomic_rmw", syntax=OpSyntax(operands=[UNWRITTEN]))
DIALECT.define("subview view reinterpret_cast collapse_shape expand_shape realloc", syntax=VIEW)
DIALECT.define("distinct_objects", syntax=OpSyntax(results=[WRITTEN], operands=[WRITTEN]))
DIALECT.define("copy dealloc", syntax=OpSyntax(operands=[WRITTEN]))
DIALECT.define("alloca_scope.return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
