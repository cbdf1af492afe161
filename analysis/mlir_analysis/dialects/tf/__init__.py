"""TensorFlow's own dialect."""

from ...definitions.control_flow import Control, Flow
from ...definitions.dialect import Dialect
from ...definitions.resources import CHOOSES_DEVICE, FOLLOWED_BY_TENSORFLOW, RETYPABLE, DefaultReach
from ...definitions.traits import RETURN_TRAITS
from ..tf_type import REPLACEMENTS, define_types
from .reach import default_reach, define_reaching_ops
from .resources import define_resource_ops
from .shapes import define_tensor_ops

_LOCAL = (RETYPABLE, FOLLOWED_BY_TENSORFLOW)
_REMOTE = (CHOOSES_DEVICE, FOLLOWED_BY_TENSORFLOW)

DIALECT = Dialect("tf", interfaces=[REPLACEMENTS, DefaultReach(default_reach)])

define_types(DIALECT)
define_tensor_ops(DIALECT)
define_resource_ops(DIALECT)
define_reaching_ops(DIALECT)
DIALECT.define("Identity IdentityN", traits=_LOCAL, flow=Flow(Control.FORWARD))
DIALECT.define("PartitionedCall StatefulPartitionedCall LegacyCall", traits=_LOCAL, flow=Flow(Control.CALL, ("f",)))
DIALECT.define("TPUPartitionedCall", traits=_REMOTE, flow=Flow(Control.CALL, ("f",)))
DIALECT.define("RemoteCall", traits=_REMOTE, flow=Flow(Control.CALL, ("f",), first_operand=1))
DIALECT.define("If", traits=_LOCAL, flow=Flow(Control.BRANCH, ("then_branch", "else_branch"), first_operand=1))
DIALECT.define("Case", traits=_LOCAL, flow=Flow(Control.BRANCH, ("branches",), first_operand=1))
DIALECT.define("IfRegion CaseRegion", traits=_LOCAL, flow=Flow(Control.BRANCH, first_operand=None))
DIALECT.define("While", traits=_LOCAL, flow=Flow(Control.WHILE, ("cond", "body")))
DIALECT.define("WhileRegion", traits=_LOCAL, flow=Flow(Control.WHILE))
DIALECT.define("Yield", traits=RETURN_TRAITS)
