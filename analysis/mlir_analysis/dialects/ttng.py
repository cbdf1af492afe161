"""Triton's ops for NVIDIA GPUs."""

from ..definitions.control_flow import Control, Flow
from ..definitions.dialect import Dialect
from ..definitions.effects import READ, WRITE
from ..definitions.memory import Effects, Storage, View
from ..definitions.moving import Moving
from ..definitions.op_syntax import OpSyntax
from ..definitions.type_rules import WRITTEN

DIALECT = Dialect("ttng", changes_often=True, interfaces=[Moving(nests_freely=True)])

DIALECT.define("tmem_alloc", interfaces=[Storage.SCOPED])
DIALECT.define("tmem_subslice reinterpret_tensor_descriptor", interfaces=[View()])
DIALECT.define("warp_group_dot", interfaces=[Effects(every=READ)])
DIALECT.define(
    "warp_group_dot_wait", syntax=OpSyntax(results=[WRITTEN], operands=[WRITTEN]), flow=Flow(Control.FORWARD)
)
DIALECT.define(
    "tc_gen5_mma tc_gen5_mma_scaled",
    interfaces=[Effects(a=READ, b=READ, a_scale=READ, b_scale=READ, d=(READ, WRITE), barriers=WRITE)],
)
