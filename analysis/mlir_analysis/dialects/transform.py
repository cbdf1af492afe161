"""The transform dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import CONVENTIONAL, OPERAND_TYPES
from ..definitions.traits import FUNCTION_TRAITS, RETURN_TRAITS

DIALECT = Dialect("transform")

DIALECT.define("named_sequence", traits=FUNCTION_TRAITS, syntax=CONVENTIONAL)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
