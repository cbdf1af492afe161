"""The custom forms of tf_executor, tf_device, tfg and TFLite."""

from ..syntax.op_syntax import OpSyntax
from .dialect import SAME, TERMINATOR, Dialect

_CONTROL = "!tf_executor.control"
_GRAPH_CONTROL = "!tf_type.control"

DIALECTS = [
    Dialect(
        "tf_executor",
        {
            "graph": OpSyntax(yields=True),
            "island": OpSyntax(yields=True, wraps=True, operands=_CONTROL, last_result=_CONTROL),
            "fetch yield": TERMINATOR,
            "Switch Enter Exit LoopCond _SwitchN": OpSyntax(results="t0", operands="?", last_result=_CONTROL),
            "Merge": OpSyntax(results="t0, tensor<i32>", operands="?", last_result=_CONTROL),
            "NextIteration.Source": OpSyntax(results="t0, !tf_executor.token", last_result=_CONTROL),
            "NextIteration.Sink": OpSyntax(operands="?"),
            "ControlTrigger": OpSyntax(results=_CONTROL, operands=_CONTROL),
        },
    ),
    Dialect(
        "tf_device",
        {"return": TERMINATOR, "replicate": OpSyntax(parameters=True, yields=True, replicates=True, operands="?")},
    ),
    Dialect(
        "tfg",
        {
            "*": OpSyntax(operands="?", last_result=_GRAPH_CONTROL),
            "get_result": OpSyntax(results="!tf_type.tensor", operands="?"),
            "graph": OpSyntax(isolated=True, default_dialect="tfg"),
            "func": OpSyntax(function=True, isolated=True, companion=".ctl", default_dialect="tfg"),
        },
    ),
    Dialect("tfl", {"add sub mul div": SAME, "control_node": OpSyntax(last_result="!tfl.control", operands="?")}),
]
