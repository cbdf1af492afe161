"""IREE's hal dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import OPERAND_TYPES, RESULT_TYPE_FIRST
from ..definitions.traits import RETURN_TRAITS

DIALECT = Dialect("hal")

DIALECT.define("interface.binding.subspan", syntax=RESULT_TYPE_FIRST)
DIALECT.define("return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
