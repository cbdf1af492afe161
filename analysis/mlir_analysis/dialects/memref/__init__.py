"""The memref dialect."""

from ...analyses.shapes.rules import elementwise, sizes
from ...definitions.dialect import Dialect
from ...definitions.op_syntax import CAST, CONVENTIONAL, OPERAND_TYPES, RESULT_TYPE_FIRST, VIEW, OpSyntax
from ...definitions.traits import RETURN_TRAITS, SYMBOL
from ...definitions.type_rules import FIRST, INDEX, UNWRITTEN, WRITTEN, ElementOf
from . import shapes, verification

DIALECT = Dialect("memref")

DIALECT.define(
    "alloc alloca",
    syntax=OpSyntax(results=[FIRST], operands=[INDEX], needs_type=True),
    shape=sizes.allocated,
    formats=verification.ALLOC_FORMATS,
    interfaces=[verification.ALLOC],
)
DIALECT.define("get_global", syntax=RESULT_TYPE_FIRST, interfaces=[verification.GET_GLOBAL])
DIALECT.define("assume_alignment", syntax=RESULT_TYPE_FIRST, shape=elementwise.forward)
DIALECT.define("global", traits=[SYMBOL], syntax=CONVENTIONAL)
DIALECT.define("cast", syntax=CAST, shape=elementwise.forward, interfaces=[verification.CAST])
DIALECT.define("memory_space_cast", syntax=CAST, shape=elementwise.forward)
DIALECT.define(
    "transpose",
    syntax=CAST,
    shape=shapes.transpose,
    interfaces=[shapes.TRANSPOSE_CLAUSES, verification.TRANSPOSE],
    formats=verification.TRANSPOSE_FORMATS,
)
DIALECT.define("dim", syntax=OpSyntax(results=[INDEX], operands=[FIRST, INDEX], needs_type=True), shape=sizes.dimension)
DIALECT.define("rank", syntax=OpSyntax(results=[INDEX], operands=[FIRST, INDEX], needs_type=True), shape=sizes.rank)
DIALECT.define(
    "load",
    syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, INDEX], needs_type=True),
    interfaces=[verification.ACCESS],
)
DIALECT.define(
    "store",
    syntax=OpSyntax(operands=[ElementOf(FIRST), FIRST, INDEX], needs_type=True),
    interfaces=[verification.ACCESS],
)
DIALECT.define("generic_atomic_rmw", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, INDEX]))
DIALECT.define("atomic_rmw", syntax=OpSyntax(operands=[UNWRITTEN]), interfaces=[verification.ACCESS])
DIALECT.define(
    "subview",
    syntax=VIEW,
    shape=sizes.extract_slice,
    interfaces=[sizes.SLICE_CLAUSES, verification.SUBVIEW],
    formats=verification.SUBVIEW_FORMATS,
)
DIALECT.define(
    "view",
    syntax=VIEW,
    shape=lambda op: sizes.allocated(op, 2),
    formats=verification.VIEW_FORMATS,
    interfaces=[verification.VIEW],
)
DIALECT.define(
    "reinterpret_cast",
    syntax=VIEW,
    shape=shapes.reinterpret_cast,
    interfaces=[shapes.REINTERPRET_CLAUSES, verification.REINTERPRET],
    formats=verification.REINTERPRET_FORMATS,
)
DIALECT.define(
    "collapse_shape",
    syntax=VIEW,
    shape=sizes.collapse,
    interfaces=[sizes.GROUP_CLAUSES, verification.COLLAPSE],
    formats=verification.COLLAPSE_FORMATS,
)
DIALECT.define(
    "expand_shape",
    syntax=VIEW,
    shape=sizes.expand,
    interfaces=[sizes.GROUP_CLAUSES, verification.EXPAND],
    formats=verification.EXPAND_FORMATS,
)
DIALECT.define("realloc", syntax=VIEW, shape=lambda op: sizes.allocated(op, 1))
DIALECT.define("distinct_objects", syntax=OpSyntax(results=[WRITTEN], operands=[WRITTEN]), shape=elementwise.alike)
DIALECT.define("copy dealloc", syntax=OpSyntax(operands=[WRITTEN]))
DIALECT.define("alloca_scope.return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("reshape", shape=sizes.reshape, interfaces=[verification.RESHAPE])
DIALECT.define("extract_strided_metadata", shape=shapes.strided_metadata)

DIALECT.define("alloca_scope", formats=verification.SCOPE_FORMATS, interfaces=[verification.SCOPE])
