"""The memref dialect."""

from ..syntax.op_syntax import OpSyntax
from .dialect import CAST, TERMINATOR, TYPED, Dialect

DIALECTS = [
    Dialect(
        "memref",
        {
            "alloc alloca": OpSyntax(results="t0", operands="index", needs_type=True),
            "get_global assume_alignment": TYPED,
            "global": OpSyntax(symbol=True),
            "cast memory_space_cast transpose": CAST,
            "dim rank": OpSyntax(results="index", operands="t0, index", needs_type=True),
            "load": OpSyntax(results="element(t0)", operands="t0, index", needs_type=True),
            "store": OpSyntax(operands="element(t0), t0, index", needs_type=True),
            "generic_atomic_rmw": OpSyntax(results="element(t0)", operands="t0, index"),
            "atomic_rmw": OpSyntax(operands="?"),
            "subview view reinterpret_cast collapse_shape expand_shape realloc": OpSyntax(
                results="t-1", operands="t0, index", needs_type=True
            ),
            "distinct_objects": OpSyntax(results="types", operands="types"),
            "copy dealloc": OpSyntax(operands="types"),
            "alloca_scope.return": TERMINATOR,
        },
    )
]
