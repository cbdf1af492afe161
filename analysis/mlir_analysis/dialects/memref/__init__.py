"""The memref dialect."""

from ...analyses.shapes.rules import elementwise, sizes
from ...definitions.control_flow import Control, Flow
from ...definitions.dialect import Dialect
from ...definitions.effects import FREE, READ
from ...definitions.memory import OVERWRITES, Effects, Global, Indexed, Part, Storage, View
from ...definitions.moving import Moving
from ...definitions.op_syntax import CAST, CONVENTIONAL, OPERAND_TYPES, RESULT_TYPE_FIRST, VIEW, OpSyntax
from ...definitions.resources import CLOSED
from ...definitions.traits import RETURN_TRAITS, SYMBOL
from ...definitions.type_rules import FIRST, INDEX, UNWRITTEN, WRITTEN, ElementOf
from . import shapes, verification

DIALECT = Dialect("memref", interfaces=[CLOSED, Moving(nests_freely=True)])

DIALECT.define(
    "alloca",
    syntax=OpSyntax(results=[FIRST], operands=[INDEX], needs_type=True),
    shape=sizes.allocated,
    formats=verification.ALLOC_FORMATS,
    interfaces=[verification.ALLOC, Storage.STACK],
)
DIALECT.define(
    "alloc",
    syntax=OpSyntax(results=[FIRST], operands=[INDEX], needs_type=True),
    shape=sizes.allocated,
    formats=verification.ALLOC_FORMATS,
    interfaces=[verification.ALLOC, Storage.HEAP],
)
DIALECT.define("get_global", syntax=RESULT_TYPE_FIRST, interfaces=[verification.GET_GLOBAL, Storage.GLOBAL])
DIALECT.define("assume_alignment", syntax=RESULT_TYPE_FIRST, shape=elementwise.forward, interfaces=[View(Part.SAME)])
DIALECT.define("global", traits=[SYMBOL], syntax=CONVENTIONAL, interfaces=[Global("constant")])
DIALECT.define("cast", syntax=CAST, shape=elementwise.forward, interfaces=[verification.CAST, View(Part.SAME)])
DIALECT.define("memory_space_cast", syntax=CAST, shape=elementwise.forward, interfaces=[View(Part.SAME)])
DIALECT.define(
    "transpose",
    syntax=CAST,
    shape=shapes.transpose,
    interfaces=[shapes.TRANSPOSE_CLAUSES, verification.TRANSPOSE, View(Part.RESHAPED)],
    formats=verification.TRANSPOSE_FORMATS,
)
DIALECT.define(
    "dim",
    syntax=OpSyntax(results=[INDEX], operands=[FIRST, INDEX], needs_type=True),
    shape=sizes.dimension,
    interfaces=[Effects(every=())],
)
DIALECT.define(
    "rank",
    syntax=OpSyntax(results=[INDEX], operands=[FIRST, INDEX], needs_type=True),
    shape=sizes.rank,
    interfaces=[Effects(every=())],
)
DIALECT.define(
    "load",
    syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, INDEX], needs_type=True),
    interfaces=[verification.ACCESS, Indexed()],
)
DIALECT.define(
    "store",
    syntax=OpSyntax(operands=[ElementOf(FIRST), FIRST, INDEX], needs_type=True),
    interfaces=[verification.ACCESS, Indexed()],
)
DIALECT.define(
    "generic_atomic_rmw", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, INDEX]), interfaces=[Indexed()]
)
DIALECT.define("atomic_rmw", syntax=OpSyntax(operands=[UNWRITTEN]), interfaces=[verification.ACCESS, Indexed()])
DIALECT.define(
    "subview",
    syntax=VIEW,
    shape=sizes.extract_slice,
    interfaces=[
        sizes.SLICE_CLAUSES,
        verification.SUBVIEW,
        View(Part.SLICE, ("static_offsets", "static_sizes", "static_strides")),
    ],
    formats=verification.SUBVIEW_FORMATS,
)
DIALECT.define(
    "view",
    syntax=VIEW,
    shape=lambda op: sizes.allocated(op, 2),
    formats=verification.VIEW_FORMATS,
    interfaces=[verification.VIEW, View(Part.BYTES)],
)
DIALECT.define(
    "reinterpret_cast",
    syntax=VIEW,
    shape=shapes.reinterpret_cast,
    interfaces=[shapes.REINTERPRET_CLAUSES, verification.REINTERPRET, View(Part.LAYOUT)],
    formats=verification.REINTERPRET_FORMATS,
)
DIALECT.define(
    "collapse_shape",
    syntax=VIEW,
    shape=sizes.collapse,
    interfaces=[sizes.GROUP_CLAUSES, verification.COLLAPSE, View(Part.RESHAPED)],
    formats=verification.COLLAPSE_FORMATS,
)
DIALECT.define(
    "expand_shape",
    syntax=VIEW,
    shape=sizes.expand,
    interfaces=[sizes.GROUP_CLAUSES, verification.EXPAND, View(Part.RESHAPED)],
    formats=verification.EXPAND_FORMATS,
)
DIALECT.define(
    "realloc",
    syntax=VIEW,
    shape=lambda op: sizes.allocated(op, 1),
    interfaces=[Storage.HEAP, Effects(every=(READ, FREE))],
)
DIALECT.define(
    "distinct_objects",
    syntax=OpSyntax(results=[WRITTEN], operands=[WRITTEN]),
    shape=elementwise.alike,
    flow=Flow(Control.FORWARD),
)
DIALECT.define("copy", syntax=OpSyntax(operands=[WRITTEN]), traits=[OVERWRITES])
DIALECT.define("dealloc", syntax=OpSyntax(operands=[WRITTEN]), interfaces=[Effects(every=FREE)])
DIALECT.define("alloca_scope.return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("reshape", shape=sizes.reshape, interfaces=[verification.RESHAPE, View(Part.RESHAPED)])
DIALECT.define("extract_strided_metadata", shape=shapes.strided_metadata, interfaces=[View(Part.BASE)])

DIALECT.define(
    "alloca_scope",
    formats=verification.SCOPE_FORMATS,
    interfaces=[verification.SCOPE],
    flow=Flow(Control.INLINE, first_operand=None),
)
DIALECT.define("prefetch", interfaces=[Effects(every=())])
