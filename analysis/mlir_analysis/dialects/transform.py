"""The transform dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import CONVENTIONAL, OPERAND_TYPES
from ..definitions.traits import FUNCTION_TRAITS, RETURN_TRAITS
from .func import function_body

DIALECT = Dialect("transform", is_extended=True)

DIALECT.define(
    "named_sequence", traits=FUNCTION_TRAITS, syntax=CONVENTIONAL, interfaces=[function_body("transform.yield")]
)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
