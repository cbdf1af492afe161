"""The LLVM dialect."""

from ..syntax.op_syntax import OpSyntax
from .dialect import CAST, FUNCTION, PLAIN, SAME, TERMINATOR, TYPED, Control, Dialect, Flow

_ARITHMETIC = "add sub mul udiv sdiv urem srem and or xor shl lshr ashr fadd fsub fmul fdiv frem fneg freeze"
_CASTS = "bitcast addrspacecast inttoptr ptrtoint sext zext trunc fpext fptrunc sitofp uitofp fptosi fptoui"

DIALECTS = [
    Dialect(
        "llvm",
        {
            _ARITHMETIC: SAME,
            _CASTS: CAST,
            "func": FUNCTION,
            "return": TERMINATOR,
            "br cond_br": PLAIN,
            "mlir.constant mlir.undef mlir.poison mlir.zero mlir.addressof landingpad": TYPED,
            "icmp fcmp": OpSyntax(results="bool(t0)", operands="t0"),
            "select": OpSyntax(results="t1", operands="t0, t1"),
            "insertvalue insertelement": OpSyntax(results="t0", operands="?"),
            "extractelement": OpSyntax(results="element(t0)", operands="t0, ?"),
            "alloca load": OpSyntax(results="t-1", operands="?"),
            "getelementptr": OpSyntax(results="returned"),
            "call_intrinsic": OpSyntax(operands="?", quotes=True),
            "store": OpSyntax(operands="types"),
            "atomicrmw": OpSyntax(results="t1", operands="types"),
        },
        {"call": Flow(Control.CALL, ("callee",))},
    )
]
