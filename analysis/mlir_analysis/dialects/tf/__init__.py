"""TensorFlow: tf, tf_executor, tf_device and tfg, and the TFLite ops with custom forms."""

import re
from functools import lru_cache

from ...syntax.op_syntax import OpSyntax
from ..dialect import SAME, TERMINATOR, Control, Dialect, Flow

CONTROL_TOKEN = "!tf_executor.control"

_RESOURCE = re.compile(r"(?:tensor\s*<[\s\d?*x]*)?!tf(?:_type)?\.resource(?:ref)?\b")
_CALLS = "PartitionedCall StatefulPartitionedCall LegacyCall TPUPartitionedCall"

DIALECTS = [
    Dialect(
        "tf",
        flow={
            "Identity IdentityN": Flow(Control.FORWARD),
            _CALLS: Flow(Control.CALL, ("f",)),
            "RemoteCall": Flow(Control.CALL, ("f",), first_operand=1),
            "If": Flow(Control.BRANCH, ("then_branch", "else_branch"), first_operand=1),
            "Case": Flow(Control.BRANCH, ("branches",), first_operand=1),
            "IfRegion CaseRegion": Flow(Control.BRANCH, first_operand=None),
            "While": Flow(Control.WHILE, ("cond", "body")),
            "WhileRegion": Flow(Control.WHILE),
        },
    ),
    Dialect(
        "tf_executor",
        syntax={
            "graph": OpSyntax(yields=True),
            "island": OpSyntax(yields=True, wraps=True, operands=CONTROL_TOKEN, last_result=CONTROL_TOKEN),
            "fetch yield": TERMINATOR,
            "Switch Enter Exit LoopCond _SwitchN": OpSyntax(results="t0", operands="?", last_result=CONTROL_TOKEN),
            "Merge": OpSyntax(results="t0, tensor<i32>", operands="?", last_result=CONTROL_TOKEN),
            "NextIteration.Source": OpSyntax(results="t0, !tf_executor.token", last_result=CONTROL_TOKEN),
            "NextIteration.Sink": OpSyntax(operands="?"),
            "ControlTrigger": OpSyntax(results=CONTROL_TOKEN, operands=CONTROL_TOKEN),
        },
        flow={
            "graph island": Flow(Control.INLINE, first_operand=None),
            "Enter Exit": Flow(Control.FORWARD),
            "Switch _SwitchN": Flow(Control.SWITCH),
            "Merge": Flow(Control.MERGE),
            "NextIteration.Sink": Flow(Control.FEED),
        },
    ),
    Dialect(
        "tf_device",
        syntax={
            "return": TERMINATOR,
            "replicate": OpSyntax(parameters=True, yields=True, replicates=True, operands="?"),
        },
        flow={
            "launch cluster": Flow(Control.INLINE, first_operand=None),
            "launch_func cluster_func": Flow(Control.CALL, ("func",)),
            "replicate": Flow(Control.REPLICATE),
            "parallel_execute": Flow(Control.PARALLEL, first_operand=None),
        },
    ),
    Dialect(
        "tfg",
        {
            "*": OpSyntax(operands="?", last_result="!tf_type.control"),
            "get_result": OpSyntax(results="!tf_type.tensor", operands="?"),
            "graph": OpSyntax(isolated=True, default_dialect="tfg"),
            "func": OpSyntax(function=True, isolated=True, companion=".ctl", default_dialect="tfg"),
        },
    ),
    Dialect("tfl", {"add sub mul div": SAME, "control_node": OpSyntax(last_result="!tfl.control", operands="?")}),
]


def is_variant(type: str) -> bool:
    """Whether a type is that of a dataset, a tensor list or the like."""
    return "!tf_type.variant" in type or "!tf.variant" in type


@lru_cache(maxsize=1024)
def is_resource(type: str | None) -> bool:
    """Whether a type is a resource handle, or a tensor of them."""
    return type is not None and ".resource" in type and _RESOURCE.match(type) is not None
