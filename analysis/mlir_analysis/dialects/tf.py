"""How values pass through the ops of tf, tf_executor and tf_device."""

import re
from functools import lru_cache

from .dialect import Control, Dialect, Flow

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
        flow={
            "launch cluster": Flow(Control.INLINE, first_operand=None),
            "launch_func cluster_func": Flow(Control.CALL, ("func",)),
            "replicate": Flow(Control.REPLICATE),
            "parallel_execute": Flow(Control.PARALLEL, first_operand=None),
        },
    ),
]


@lru_cache(maxsize=1024)
def is_resource(type: str | None) -> bool:
    """Whether a type is a resource handle, or a tensor of them."""
    return type is not None and ".resource" in type and _RESOURCE.match(type) is not None
