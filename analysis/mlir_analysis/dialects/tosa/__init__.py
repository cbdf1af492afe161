"""The tosa dialect."""

from ...analyses.shapes.interfaces import ACCEPTS_REFINED_TYPES, CONDITION_IS_ELEMENT
from ...definitions.control_flow import Control, Flow
from ...definitions.dialect import Dialect
from ...definitions.moving import Moving
from ...definitions.op_syntax import OPERAND_TYPES, HeaderArguments, OpSyntax
from ...definitions.resources import CLOSED
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import OPERANDS, UNWRITTEN
from .tensor_ops import define_tensor_ops

_BINDS_OPERANDS = OpSyntax(operands=[UNWRITTEN], arguments=HeaderArguments([OPERANDS]))

DIALECT = Dialect("tosa", interfaces=[CLOSED, Moving(nests_freely=True)])

DIALECT.define("*", traits=[ACCEPTS_REFINED_TYPES])
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("while_loop", syntax=_BINDS_OPERANDS, flow=Flow(Control.WHILE))
DIALECT.define(
    "cond_if", traits=[CONDITION_IS_ELEMENT], syntax=_BINDS_OPERANDS, flow=Flow(Control.BRANCH, first_operand=1)
)
define_tensor_ops(DIALECT)
