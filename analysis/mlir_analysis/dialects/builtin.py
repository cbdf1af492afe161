"""builtin, func and cf."""

from dataclasses import replace

from ..syntax.op_syntax import OpSyntax
from .dialect import CALL, CAST, FUNCTION, PLAIN, TERMINATOR, Control, Dialect, Flow

BARE_NAMES = {
    "module": "builtin.module",
    "unrealized_conversion_cast": "builtin.unrealized_conversion_cast",
    "func": "func.func",
    "return": "func.return",
    "call": "func.call",
    "call_indirect": "func.call_indirect",
    "constant": "func.constant",
    "br": "cf.br",
    "cond_br": "cf.cond_br",
}

# The standard dialect's, which had no prefix until 2021.
_STATEMENTS = "assert assume_alignment atomic_yield dealloc dma_start dma_wait prefetch store tensor_store"

DIALECTS = [
    Dialect(
        "builtin",
        {
            "module": OpSyntax(symbol=True, isolated=True, default_dialect="builtin"),
            "unrealized_conversion_cast": OpSyntax(results="outputs or to", operands=CAST.operands),
        },
        statements=_STATEMENTS,
    ),
    Dialect(
        "func",
        {
            "func": replace(FUNCTION, default_dialect="func"),
            "return": TERMINATOR,
            "call": CALL,
            "call_indirect": OpSyntax(operands="?"),
            "constant": OpSyntax(results="whole"),
        },
        {"call": Flow(Control.CALL, ("callee",))},
        statements=_STATEMENTS,
    ),
    Dialect("cf", {"br cond_br assert": PLAIN, "switch": OpSyntax(operands="?")}),
]
