"""The vector dialect."""

from ...definitions.dialect import Dialect
from ...definitions.effects import READ, WRITE
from ...definitions.memory import Effects
from ...definitions.op_syntax import GIVES_INDEX, OPERAND_TYPES, RESULT_TYPE_FIRST, SAME_TYPES, OpSyntax
from ...definitions.resources import CLOSED
from ...definitions.traits import CHANGED_SINCE, RETURN_TRAITS
from ...definitions.type_rules import FIRST, LAST, OUTPUTS, SECOND, UNWRITTEN, ElementOf
from . import verification

DIALECT = Dialect("vector", interfaces=[CLOSED])

DIALECT.define("create_mask", syntax=RESULT_TYPE_FIRST, interfaces=[verification.CREATE_MASK])
DIALECT.define(
    "constant_mask",
    syntax=RESULT_TYPE_FIRST,
    formats=verification.CONSTANT_MASK_FORMATS,
    interfaces=[verification.CONSTANT_MASK],
)
DIALECT.define("from_elements splat scalable.extract", syntax=RESULT_TYPE_FIRST)
DIALECT.define("step", traits=[CHANGED_SINCE], syntax=RESULT_TYPE_FIRST)
DIALECT.define(
    "extract", syntax=RESULT_TYPE_FIRST, formats=verification.EXTRACT_FORMATS, interfaces=[verification.EXTRACT]
)
DIALECT.define("fma", syntax=SAME_TYPES)
DIALECT.define("vscale", syntax=GIVES_INDEX)
DIALECT.define("to_elements extractelement", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, UNWRITTEN]))
DIALECT.define(
    "transfer_read",
    syntax=OpSyntax(results=[SECOND], operands=[FIRST, UNWRITTEN]),
    formats=verification.READ_FORMATS,
    interfaces=[verification.READ, Effects(base=READ, source=READ)],
)
DIALECT.define("load", syntax=OpSyntax(results=[SECOND], operands=[FIRST, UNWRITTEN]), interfaces=[verification.LOAD])
DIALECT.define(
    "transfer_write",
    syntax=OpSyntax(results=[SECOND], operands=[FIRST, SECOND, UNWRITTEN]),
    formats=verification.WRITE_FORMATS,
    interfaces=[verification.WRITE, Effects(base=WRITE, source=WRITE)],
)
DIALECT.define(
    "insert",
    syntax=OpSyntax(results=[LAST], operands=[FIRST, LAST, UNWRITTEN]),
    formats=verification.INSERT_FORMATS,
    interfaces=[verification.INSERT],
)
DIALECT.define(
    "insert_strided_slice scalable.insert", syntax=OpSyntax(results=[LAST], operands=[FIRST, LAST, UNWRITTEN])
)
DIALECT.define(
    "broadcast", syntax=OpSyntax(results=[OUTPUTS], operands=[FIRST, UNWRITTEN]), interfaces=[verification.BROADCAST]
)
DIALECT.define(
    "shape_cast", syntax=OpSyntax(results=[OUTPUTS], operands=[FIRST, UNWRITTEN]), interfaces=[verification.SHAPE_CAST]
)
DIALECT.define(
    "bitcast", syntax=OpSyntax(results=[OUTPUTS], operands=[FIRST, UNWRITTEN]), interfaces=[verification.BITCAST]
)
DIALECT.define(
    "transpose",
    syntax=OpSyntax(results=[OUTPUTS], operands=[FIRST, UNWRITTEN]),
    formats=verification.TRANSPOSE_FORMATS,
    interfaces=[verification.TRANSPOSE],
)
DIALECT.define(
    "extract_strided_slice",
    syntax=OpSyntax(results=[OUTPUTS], operands=[FIRST, UNWRITTEN]),
    interfaces=[verification.STRIDED_SLICE],
)
DIALECT.define("reduction", syntax=OpSyntax(results=[OUTPUTS], operands=[FIRST, UNWRITTEN]))
DIALECT.define(
    "multi_reduction",
    syntax=OpSyntax(results=[OUTPUTS], operands=[FIRST, UNWRITTEN]),
    interfaces=[verification.MULTI_REDUCTION],
)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)

DIALECT.define("contract", formats=verification.CONTRACT_FORMATS)
DIALECT.define("outerproduct", formats=verification.OUTER_PRODUCT_FORMATS)
DIALECT.define("mask", formats=verification.MASK_FORMATS, interfaces=[verification.MASK_BODY])
DIALECT.define("store", interfaces=[verification.STORE])
DIALECT.define("maskedload expandload", interfaces=[verification.MASKED_LOAD])
DIALECT.define("maskedstore compressstore", interfaces=[verification.MASKED_STORE])
