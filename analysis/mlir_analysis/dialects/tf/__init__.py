"""TensorFlow's own dialect."""

from ...definitions.control_flow import Control, Flow
from ...definitions.dialect import Dialect
from ...definitions.traits import RETURN_TRAITS
from .shapes import define_tensor_ops

DIALECT = Dialect("tf")

define_tensor_ops(DIALECT)
DIALECT.define("Identity IdentityN", flow=Flow(Control.FORWARD))
DIALECT.define("PartitionedCall StatefulPartitionedCall LegacyCall TPUPartitionedCall", flow=Flow(Control.CALL, ("f",)))
DIALECT.define("RemoteCall", flow=Flow(Control.CALL, ("f",), first_operand=1))
DIALECT.define("If", flow=Flow(Control.BRANCH, ("then_branch", "else_branch"), first_operand=1))
DIALECT.define("Case", flow=Flow(Control.BRANCH, ("branches",), first_operand=1))
DIALECT.define("IfRegion CaseRegion", flow=Flow(Control.BRANCH, first_operand=None))
DIALECT.define("While", flow=Flow(Control.WHILE, ("cond", "body")))
DIALECT.define("WhileRegion", flow=Flow(Control.WHILE))
DIALECT.define("Yield", traits=RETURN_TRAITS)
