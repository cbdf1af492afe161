"""The shape dialect."""

from ...definitions.control_flow import Control, Flow
from ...definitions.dialect import Dialect
from ...definitions.op_syntax import CAST, OPERAND_TYPES, OpSyntax
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import I1, INDEX, INPUTS, LAST, OUTPUTS, Fixed

_WITNESS = Fixed("!shape.witness")


DIALECT = Dialect("shape")

DIALECT.define(
    "shape_of broadcast num_elements rank get_extent dim any add mul div max min meet",
    syntax=OpSyntax(results=[OUTPUTS], operands=[INPUTS]),
)
DIALECT.define("to_extent_tensor", syntax=CAST)
DIALECT.define("const_shape value_as_shape", syntax=OpSyntax(results=[LAST]))
DIALECT.define("const_size index_to_size", syntax=OpSyntax(results=[Fixed("!shape.size")]))
DIALECT.define("size_to_index", syntax=OpSyntax(results=[INDEX]))
DIALECT.define("from_extents from_extent_tensor", syntax=OpSyntax(results=[Fixed("!shape.shape")]))
DIALECT.define(
    "cstr_broadcastable cstr_eq cstr_require assuming_all const_witness", syntax=OpSyntax(results=[_WITNESS])
)
DIALECT.define("shape_eq is_broadcastable", syntax=OpSyntax(results=[I1], operands=[INPUTS]))
DIALECT.define(
    "assuming", syntax=OpSyntax(results=[OUTPUTS], operands=[_WITNESS]), flow=Flow(Control.INLINE, first_operand=None)
)
DIALECT.define("assuming_yield yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
