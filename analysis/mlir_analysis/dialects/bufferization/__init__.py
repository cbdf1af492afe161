"""The bufferization dialect."""

from ...definitions.dialect import Dialect
from ...definitions.op_syntax import RESULT_TYPE_FIRST, OpSyntax
from ...definitions.type_rules import I1, OUTPUTS, UNWRITTEN

DIALECT = Dialect("bufferization")

DIALECT.define("alloc_tensor", syntax=RESULT_TYPE_FIRST)
DIALECT.define("to_tensor to_buffer to_memref clone", syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN]))
DIALECT.define("dealloc", syntax=OpSyntax(results=[I1], operands=[UNWRITTEN]))
