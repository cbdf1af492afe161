"""The bufferization dialect."""

from ...analyses.shapes.rules.elementwise import like
from ...definitions.dialect import Dialect
from ...definitions.op_syntax import RESULT_TYPE_FIRST, OpSyntax
from ...definitions.type_rules import I1, OUTPUTS, UNWRITTEN
from . import shapes

DIALECT = Dialect("bufferization")

DIALECT.define("alloc_tensor", syntax=RESULT_TYPE_FIRST, shape=shapes.alloc_tensor)
DIALECT.define(
    "to_tensor to_buffer to_memref clone", syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN]), shape=like()
)
DIALECT.define("dealloc", syntax=OpSyntax(results=[I1], operands=[UNWRITTEN]))
DIALECT.define("materialize_in_destination", shape=like())
