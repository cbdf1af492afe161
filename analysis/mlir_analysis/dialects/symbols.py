"""Ops whose leading `@name` the conventions misjudge, in dialects that need no other table."""

from .dialect import Dialect

DIALECTS = [
    Dialect("arc", refers="sim.instantiate"),
    Dialect("firrtl", refers="layerblock"),
    Dialect("fsm", refers="transition"),
    Dialect("kanagawa", defines="instance"),
    Dialect("moore", refers="vtable_entry"),
    Dialect("msft", refers="pd.location pd.physregion pd.reg_location"),
    Dialect("rtg", refers="perform"),
    Dialect("spirv", refers="EntryPoint ExecutionMode ExecutionModeId"),
    Dialect("ssp", defines="instance"),
    Dialect("sv", refers="ifdef ifdef.procedural macro.def"),
    Dialect("vm", defines="global.ref", refers="export"),
]
