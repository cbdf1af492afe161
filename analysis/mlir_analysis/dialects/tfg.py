"""TensorFlow's graph dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import CONVENTIONAL, HeaderArguments, OpSyntax
from ..definitions.traits import FUNCTION, ISOLATED_FROM_ABOVE, SYMBOL
from ..definitions.type_rules import UNWRITTEN, Fixed

DIALECT = Dialect("tfg")

DIALECT.define("*", syntax=OpSyntax(operands=[UNWRITTEN], control_result="!tf_type.control"))
DIALECT.define("get_result", syntax=OpSyntax(results=[Fixed("!tf_type.tensor")], operands=[UNWRITTEN]))
DIALECT.define("graph", traits=[ISOLATED_FROM_ABOVE], default_dialect="tfg", syntax=CONVENTIONAL)
DIALECT.define(
    "func",
    traits=[FUNCTION, SYMBOL, ISOLATED_FROM_ABOVE],
    default_dialect="tfg",
    syntax=OpSyntax(arguments=HeaderArguments(implied_suffix=".ctl")),
)
