"""The vector dialect."""

from ...definitions.dialect import Dialect
from ...definitions.op_syntax import GIVES_INDEX, OPERAND_TYPES, RESULT_TYPE_FIRST, SAME_TYPES, OpSyntax
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import FIRST, LAST, OUTPUTS, SECOND, UNWRITTEN, ElementOf

DIALECT = Dialect("vector")

DIALECT.define("create_mask constant_mask from_elements splat step extract scalable.extract", syntax=RESULT_TYPE_FIRST)
DIALECT.define("fma", syntax=SAME_TYPES)
DIALECT.define("vscale", syntax=GIVES_INDEX)
DIALECT.define("to_elements extractelement", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, UNWRITTEN]))
DIALECT.define("transfer_read load", syntax=OpSyntax(results=[SECOND], operands=[FIRST, UNWRITTEN]))
DIALECT.define("transfer_write", syntax=OpSyntax(results=[SECOND], operands=[FIRST, SECOND, UNWRITTEN]))
DIALECT.define(
    "insert insert_strided_slice scalable.insert", syntax=OpSyntax(results=[LAST], operands=[FIRST, LAST, UNWRITTEN])
)
DIALECT.define(
    "broadcast shape_cast bitcast transpose extract_strided_slice reduction multi_reduction",
    syntax=OpSyntax(results=[OUTPUTS], operands=[FIRST, UNWRITTEN]),
)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
