"""tensor and bufferization."""

from ..syntax.op_syntax import OpSyntax
from .dialect import CAST, PLAIN, TERMINATOR, TYPED, Dialect

_VIEW = OpSyntax(results="t-1", operands="t0, index", needs_type=True)

DIALECTS = [
    Dialect(
        "tensor",
        {
            "cast bitcast": CAST,
            "empty generate": OpSyntax(results="t0", operands="index", needs_type=True),
            "splat": TYPED,
            "from_elements": OpSyntax(results="t0", operands="element(t0)", needs_type=True),
            "dim rank": OpSyntax(results="index", operands="t0, index", needs_type=True),
            "extract": OpSyntax(results="element(t0)", operands="t0, index", needs_type=True),
            "insert": OpSyntax(results="t0", operands="element(t0), t0, index", needs_type=True),
            "extract_slice collapse_shape expand_shape pad": _VIEW,
            "insert_slice parallel_insert_slice": OpSyntax(results="t1", operands="t0, t1, index", needs_type=True),
            "concat reshape gather scatter": PLAIN,
            "yield": TERMINATOR,
        },
    ),
    Dialect(
        "bufferization",
        {
            "alloc_tensor": TYPED,
            "to_tensor to_buffer to_memref clone": OpSyntax(results="outputs", operands="?"),
            "dealloc": OpSyntax(results="i1", operands="?"),
        },
    ),
]
