"""The tensor dialect."""

from ...analyses.shapes.clauses import Clauses
from ...analyses.shapes.interfaces import ACCEPTS_REFINED_TYPES, READS_ONLY_SHAPE, TAKES_OPEN_SIZES
from ...analyses.shapes.rules import elementwise, sizes
from ...analyses.shapes.rules.elementwise import like
from ...definitions.dialect import Dialect
from ...definitions.moving import Moving
from ...definitions.op_syntax import CAST, CONVENTIONAL, OPERAND_TYPES, RESULT_TYPE_FIRST, VIEW, OpSyntax
from ...definitions.resources import CLOSED
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import FIRST, INDEX, OUTPUTS, SECOND, UNWRITTEN, ElementOf
from . import shapes, verification

DIALECT = Dialect(
    "tensor", interfaces=[CLOSED, Moving(nests_freely=True, need_their_parent=("parallel_insert_slice",))]
)

DIALECT.define(
    "cast", traits=[ACCEPTS_REFINED_TYPES], syntax=CAST, shape=elementwise.forward, interfaces=[verification.CAST]
)
DIALECT.define("bitcast", syntax=CAST, shape=like())
DIALECT.define(
    "empty",
    traits=[TAKES_OPEN_SIZES],
    syntax=OpSyntax(results=[FIRST], operands=[INDEX], needs_type=True),
    shape=sizes.allocated,
    interfaces=[verification.EMPTY],
)
DIALECT.define(
    "generate",
    syntax=OpSyntax(results=[FIRST], operands=[INDEX], needs_type=True),
    shape=sizes.allocated,
    interfaces=[verification.GENERATE, verification.ELEMENT_BODY],
)
DIALECT.define("splat", syntax=RESULT_TYPE_FIRST, shape=shapes.splat, interfaces=[verification.SPLAT])
DIALECT.define(
    "from_elements",
    syntax=OpSyntax(results=[FIRST], operands=[ElementOf(FIRST)], needs_type=True),
    shape=shapes.from_elements,
)
DIALECT.define(
    "dim",
    syntax=OpSyntax(results=[INDEX], operands=[FIRST, INDEX], needs_type=True),
    traits=[ACCEPTS_REFINED_TYPES, READS_ONLY_SHAPE],
    shape=sizes.dimension,
)
DIALECT.define(
    "rank",
    syntax=OpSyntax(results=[INDEX], operands=[FIRST, INDEX], needs_type=True),
    traits=[ACCEPTS_REFINED_TYPES, READS_ONLY_SHAPE],
    shape=sizes.rank,
)
DIALECT.define(
    "extract",
    traits=[ACCEPTS_REFINED_TYPES],
    syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, INDEX], needs_type=True),
    shape=shapes.extract,
    interfaces=[verification.EXTRACT],
)
DIALECT.define(
    "insert",
    syntax=OpSyntax(results=[FIRST], operands=[ElementOf(FIRST), FIRST, INDEX], needs_type=True),
    shape=shapes.insert,
    formats=verification.INSERT_FORMATS,
    interfaces=[verification.INSERT],
)
DIALECT.define(
    "extract_slice",
    syntax=VIEW,
    shape=sizes.extract_slice,
    interfaces=[sizes.SLICE_CLAUSES, verification.EXTRACT_SLICE],
    formats=verification.EXTRACT_SLICE_FORMATS,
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
DIALECT.define(
    "pad",
    syntax=VIEW,
    shape=shapes.pad,
    interfaces=[Clauses(static_low="low", static_high="high"), verification.PAD, verification.ELEMENT_BODY],
    formats=verification.PAD_FORMATS,
)
DIALECT.define(
    "insert_slice parallel_insert_slice",
    syntax=OpSyntax(results=[SECOND], operands=[FIRST, SECOND, INDEX], needs_type=True),
    shape=like(1),
    formats=verification.INSERT_SLICE_FORMATS,
    interfaces=[verification.INSERT_SLICE],
)
DIALECT.define("pack unpack", syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN]), shape=sizes.packed)
DIALECT.define(
    "concat",
    traits=[ACCEPTS_REFINED_TYPES],
    syntax=CONVENTIONAL,
    shape=shapes.concat,
    interfaces=[Clauses(dim="dim"), verification.CONCAT],
    formats=verification.CONCAT_FORMATS,
)
DIALECT.define(
    "reshape",
    traits=[ACCEPTS_REFINED_TYPES],
    syntax=CONVENTIONAL,
    shape=sizes.reshape,
    interfaces=[verification.RESHAPE],
)
DIALECT.define("gather", syntax=CONVENTIONAL, shape=shapes.gather, interfaces=[Clauses(gather_dims="gather_dims")])
DIALECT.define("scatter", syntax=CONVENTIONAL, shape=like(1))
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
