"""The math dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import PREDICATE, SAME_TYPES, OpSyntax
from ..definitions.type_rules import FIRST, WRITTEN

DIALECT = Dialect("math")

DIALECT.define("*", syntax=SAME_TYPES)
DIALECT.define("fpowi", syntax=OpSyntax(results=[FIRST], operands=[WRITTEN]))
DIALECT.define("isnan isinf isfinite isnormal", syntax=PREDICATE)
