"""The pdl dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import CONVENTIONAL, OpSyntax
from ..definitions.traits import ISOLATED_FROM_ABOVE, SYMBOL
from ..definitions.type_rules import OUTPUTS, UNWRITTEN, WRITTEN, Either, Fixed

_VALUES = Fixed("!pdl.range<value>")


DIALECT = Dialect("pdl", bare_statements="apply_native_constraint apply_native_rewrite erase replace rewrite")

DIALECT.define("pattern", traits=[SYMBOL, ISOLATED_FROM_ABOVE], default_dialect="pdl", syntax=CONVENTIONAL)
DIALECT.define(
    "operation", syntax=OpSyntax(results=[Fixed("!pdl.operation")], operands=[UNWRITTEN], has_quoted_name=True)
)
DIALECT.define(
    "apply_native_constraint apply_native_rewrite",
    syntax=OpSyntax(results=[WRITTEN], operands=[UNWRITTEN], has_quoted_name=True),
)
DIALECT.define("operand result", syntax=OpSyntax(results=[Fixed("!pdl.value")], operands=[UNWRITTEN]))
DIALECT.define("operands", syntax=OpSyntax(results=[_VALUES], operands=[UNWRITTEN]))
DIALECT.define("results", syntax=OpSyntax(results=[Either(OUTPUTS, _VALUES)], operands=[UNWRITTEN]))
DIALECT.define("attribute", syntax=OpSyntax(results=[Fixed("!pdl.attribute")], operands=[UNWRITTEN]))
DIALECT.define("type", syntax=OpSyntax(results=[Fixed("!pdl.type")]))
DIALECT.define("types", syntax=OpSyntax(results=[Fixed("!pdl.range<type>")]))
