"""TritonGPU: layouts, shared memory and its views."""

from ...definitions.control_flow import Control, Flow
from ...definitions.dialect import Dialect
from ...definitions.memory import OVERWRITES, Layout, Memory, Part, Sized, Storage, View
from ...definitions.moving import Moving
from ...definitions.op_syntax import OPERAND_TYPES, OpSyntax
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import FIRST, LAST, UNWRITTEN
from ...ir.nodes import Op
from . import layouts

_VIEW = OpSyntax(results=[LAST], operands=[FIRST, UNWRITTEN])


def _scratch_bytes(op: Op) -> int | None:
    count = op.form.attribute("nbytes")
    return count if isinstance(count, int) else None


DIALECT = Dialect("ttg", changes_often=True, interfaces=[Moving(nests_freely=True)])

DIALECT.define_type("memdesc", Memory.BUFFER)
DIALECT.define_attribute("blocked", Layout(layouts.blocked))
DIALECT.define_attribute("slice", Layout(layouts.sliced))
DIALECT.define_attribute("shared swizzled_shared", Layout(layouts.swizzled))
DIALECT.define_attribute("nvmma_shared", Layout(layouts.nvmma))
DIALECT.define("local_alloc", interfaces=[Storage.SCOPED])
DIALECT.define("global_scratch_alloc", interfaces=[Storage.SCOPED, Sized(_scratch_bytes)])
DIALECT.define("local_store", traits=[OVERWRITES])
DIALECT.define("convert_layout", interfaces=[View()])
DIALECT.define("memdesc_index", syntax=_VIEW, interfaces=[View(Part.ROW)])
DIALECT.define("memdesc_subslice", syntax=_VIEW, interfaces=[View(Part.SLICE, ("offsets",))])
DIALECT.define("memdesc_subview", syntax=_VIEW, interfaces=[View()])
DIALECT.define("memdesc_trans memdesc_reshape", syntax=_VIEW, interfaces=[View(Part.RESHAPED)])
DIALECT.define("memdesc_reinterpret", syntax=_VIEW, interfaces=[View()])
DIALECT.define("warp_specialize warp_specialize.partitions", flow=Flow(Control.PARALLEL))
DIALECT.define("warp_yield warp_return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
