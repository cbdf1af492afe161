"""Triton: pointers, tensors of them, and descriptors."""

from ..attributes import DialectType, Type, element_type, parameters_of, with_element_type
from ..definitions.control_flow import Control, Flow
from ..definitions.dialect import Dialect
from ..definitions.effects import READ
from ..definitions.memory import Choice, Effects, Memory, NoAlias, View
from ..definitions.moving import FunctionKind, Moving
from ..definitions.op_syntax import CONVENTIONAL, OPERAND_TYPES, OpSyntax
from ..definitions.traits import FUNCTION_TRAITS, RETURN_TRAITS
from ..definitions.type_rules import FIRST, SECOND, UNWRITTEN, Derived


def _pointee(type: Type) -> Type | None:
    """`tensor<8xf32>` for `tensor<8x!tt.ptr<f32>>`, and for the block pointer `!tt.ptr<tensor<8xf32>>`."""
    pointer = element_type(type)
    parameters = parameters_of(pointer) if isinstance(pointer, DialectType) and pointer.name == "tt.ptr" else ()
    return with_element_type(type, parameters[0]) if parameters and isinstance(parameters[0], Type) else None


_LOADED = Derived(FIRST, _pointee)

DIALECT = Dialect(
    "tt", changes_often=True, interfaces=[FunctionKind("tt.func", "tt.return"), Moving(nests_freely=True)]
)

DIALECT.define_type("ptr tensordesc memdesc", Memory.BUFFER)
DIALECT.define_attribute("restrict", NoAlias())
DIALECT.define("func", traits=FUNCTION_TRAITS, syntax=CONVENTIONAL)
DIALECT.define("return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("call", flow=Flow(Control.CALL, ("callee",)))
DIALECT.define(
    "load", syntax=OpSyntax(results=[_LOADED], operands=[FIRST, UNWRITTEN]), interfaces=[Effects(every=READ)]
)
DIALECT.define("addptr", syntax=OpSyntax(results=[FIRST], operands=[FIRST, SECOND]), interfaces=[View()])
DIALECT.define("advance", syntax=OpSyntax(operands=[UNWRITTEN]), interfaces=[View()])
DIALECT.define(
    "splat unsplat broadcast expand_dims reshape trans bitcast split gather make_tensor_ptr make_tensor_descriptor",
    interfaces=[View()],
)
DIALECT.define("cat join", interfaces=[Choice()])
