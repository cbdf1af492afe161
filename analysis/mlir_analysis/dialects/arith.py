"""Scalar and elementwise arithmetic: arith, math, index, complex and ub."""

from ..syntax.op_syntax import OpSyntax
from .dialect import CAST, SAME, TYPED, Dialect

_CASTS = """extf extsi extui truncf trunci fptosi fptoui sitofp uitofp index_cast index_castui bitcast
    scaling_extf scaling_truncf convertf"""
_COMPARISON = OpSyntax(results="bool(t0)", operands="t0", needs_type=True)

DIALECTS = [
    Dialect(
        "arith",
        {
            "*": SAME,
            _CASTS: CAST,
            "constant": OpSyntax(results="t0 or truth"),
            "cmpi cmpf": _COMPARISON,
            "select": OpSyntax(results="t-1", operands="?, t-1", needs_type=True),
            "addui_extended subui_extended": OpSyntax(results="t0, t1", operands="t0"),
        },
    ),
    Dialect(
        "math",
        {"*": SAME, "fpowi": OpSyntax(results="t0", operands="types"), "isnan isinf isfinite isnormal": _COMPARISON},
    ),
    Dialect(
        "index",
        {
            "*": OpSyntax(results="index", operands="index"),
            "casts castu": CAST,
            "cmp bool.constant": OpSyntax(results="i1", operands="index"),
        },
    ),
    Dialect(
        "complex",
        {
            "*": TYPED,
            "abs re im angle": OpSyntax(results="element(t0)", operands="t0"),
            "eq neq": OpSyntax(results="i1", operands="t0"),
            "bitcast": CAST,
        },
    ),
    Dialect("ub", {"poison": TYPED}),
]
