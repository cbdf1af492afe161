"""TensorFlow Lite."""

from ...definitions.dialect import Dialect
from ...definitions.op_syntax import SAME_TYPES, OpSyntax
from ...definitions.type_rules import UNWRITTEN

DIALECT = Dialect("tfl")

DIALECT.define("add sub mul div", syntax=SAME_TYPES)
DIALECT.define("control_node", syntax=OpSyntax(operands=[UNWRITTEN], control_result="!tfl.control"))
