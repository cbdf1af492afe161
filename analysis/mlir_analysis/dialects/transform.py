"""The transform dialect."""

from ..definitions.dialect import Dialect
from ..definitions.moving import FunctionKind, Moving
from ..definitions.op_syntax import CONVENTIONAL, OPERAND_TYPES
from ..definitions.traits import FUNCTION_TRAITS, RETURN_TRAITS
from .func import function_body

DIALECT = Dialect(
    "transform",
    is_extended=True,
    interfaces=[
        FunctionKind("transform.named_sequence", "transform.yield", argument_suffix=" {transform.consumed}"),
        Moving(nests_freely=True, need_their_parent=("match.structured.*",)),
    ],
)

DIALECT.define(
    "named_sequence", traits=FUNCTION_TRAITS, syntax=CONVENTIONAL, interfaces=[function_body("transform.yield")]
)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
