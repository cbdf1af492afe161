"""The vector dialect."""

from ..syntax.op_syntax import OpSyntax
from .dialect import INDEX, SAME, TERMINATOR, TYPED, Dialect

DIALECTS = [
    Dialect(
        "vector",
        {
            "create_mask constant_mask from_elements splat step": TYPED,
            "fma": SAME,
            "vscale": INDEX,
            "to_elements extractelement": OpSyntax(results="element(t0)", operands="t0, ?"),
            "transfer_read load": OpSyntax(results="t1", operands="t0, ?"),
            "transfer_write": OpSyntax(results="t1", operands="t0, t1, ?"),
            "insert insert_strided_slice scalable.insert": OpSyntax(results="t-1", operands="t0, t-1, ?"),
            "extract scalable.extract": TYPED,
            "broadcast shape_cast bitcast transpose extract_strided_slice reduction multi_reduction": OpSyntax(
                results="outputs", operands="t0, ?"
            ),
            "yield": TERMINATOR,
        },
    )
]
