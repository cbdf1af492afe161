"""How values pass through the ops of tf, tf_executor and tf_device."""

import re

from .dialect import Control, Dialect, Flow

_RESOURCE = re.compile(r"(?:tensor\s*<[\s\d?*x]*)?!tf(?:_type)?\.resource(?:ref)?\b")
_CALLS = "PartitionedCall StatefulPartitionedCall LegacyCall"

DIALECTS = [
    Dialect(
        "tf",
        flow={
            "Identity IdentityN": Flow(Control.FORWARD),
            _CALLS: Flow(Control.CALL, ("f",)),
            "If": Flow(Control.BRANCH, ("then_branch", "else_branch"), first_operand=1),
            "Case": Flow(Control.BRANCH, ("branches",), first_operand=1),
            "IfRegion CaseRegion": Flow(Control.BRANCH, first_operand=None),
            "While": Flow(Control.WHILE, ("cond", "body")),
            "WhileRegion": Flow(Control.WHILE),
        },
    ),
    Dialect("tf_executor", flow={"graph island": Flow(Control.INLINE, first_operand=None)}),
    Dialect(
        "tf_device",
        flow={
            "launch cluster": Flow(Control.INLINE, first_operand=None),
            "launch_func cluster_func": Flow(Control.CALL, ("func",)),
        },
    ),
]


def is_resource(type: str | None) -> bool:
    """Whether a type is a resource handle, or a tensor of them."""
    return type is not None and ".resource" in type and _RESOURCE.match(type) is not None
