"""IREE's util dialect."""

from ..analyses.shapes.rules.integers import ALIGN
from ..definitions.control_flow import Control, Flow
from ..definitions.dialect import Dialect
from ..definitions.moving import FunctionKind
from ..definitions.op_syntax import CONVENTIONAL, OPERAND_TYPES, RESULT_TYPE_FIRST, OpSyntax
from ..definitions.traits import FUNCTION_TRAITS, RETURN_TRAITS, SYMBOL
from ..definitions.type_rules import UNWRITTEN, WRITTEN
from .flow.assumptions import assumed

DIALECT = Dialect("util", interfaces=[FunctionKind("util.func", "util.return")])

DIALECT.define("func", traits=FUNCTION_TRAITS, syntax=CONVENTIONAL)
DIALECT.define("return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("call", flow=Flow(Control.CALL, ("callee",)))
DIALECT.define("global", traits=[SYMBOL], syntax=CONVENTIONAL)
DIALECT.define("assume.int", syntax=OpSyntax(results=[WRITTEN], operands=[UNWRITTEN]), shape=assumed)
DIALECT.define(
    "optimization_barrier", syntax=OpSyntax(results=[WRITTEN], operands=[UNWRITTEN]), flow=Flow(Control.FORWARD)
)
DIALECT.define("align", syntax=RESULT_TYPE_FIRST, shape=ALIGN)
DIALECT.define("global.load global.address", syntax=RESULT_TYPE_FIRST)
