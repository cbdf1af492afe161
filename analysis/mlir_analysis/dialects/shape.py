"""The shape dialect."""

from ..syntax.op_syntax import OpSyntax
from .dialect import CAST, TERMINATOR, Control, Dialect, Flow

DIALECTS = [
    Dialect(
        "shape",
        {
            "shape_of broadcast num_elements rank get_extent dim any add mul div max min meet": OpSyntax(
                results="outputs", operands="inputs"
            ),
            "to_extent_tensor": CAST,
            "const_shape value_as_shape": OpSyntax(results="t-1"),
            "const_size index_to_size": OpSyntax(results="!shape.size"),
            "size_to_index": OpSyntax(results="index"),
            "from_extents from_extent_tensor": OpSyntax(results="!shape.shape"),
            "cstr_broadcastable cstr_eq cstr_require assuming_all const_witness": OpSyntax(results="!shape.witness"),
            "shape_eq is_broadcastable": OpSyntax(results="i1", operands="inputs"),
            "assuming": OpSyntax(results="outputs", operands="!shape.witness"),
            "assuming_yield yield": TERMINATOR,
        },
        {"assuming": Flow(Control.INLINE, first_operand=None)},
    )
]
