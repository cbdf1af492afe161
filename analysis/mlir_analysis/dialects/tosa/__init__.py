"""The tosa dialect."""

from ...definitions.dialect import Dialect
from ...definitions.op_syntax import OPERAND_TYPES, HeaderArguments, OpSyntax
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import OPERANDS, UNWRITTEN

DIALECT = Dialect("tosa")

DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("while_loop cond_if", syntax=OpSyntax(operands=[UNWRITTEN], arguments=HeaderArguments([OPERANDS])))
