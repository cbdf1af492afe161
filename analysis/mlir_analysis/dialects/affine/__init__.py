"""The affine dialect."""

from ...definitions.control_flow import Control, Flow
from ...definitions.dialect import Dialect
from ...definitions.memory import Indexed
from ...definitions.moving import Moving
from ...definitions.op_syntax import GIVES_INDEX, OPERAND_TYPES, HeaderArguments, OpSyntax
from ...definitions.resources import CLOSED
from ...definitions.traits import CHANGED_SINCE, RETURN_TRAITS
from ...definitions.type_rules import FIRST, INDEX, OUTPUTS, RESULTS, SECOND, UNWRITTEN, Either, ElementOf
from . import shapes, verification

DIALECT = Dialect("affine", interfaces=[CLOSED, Moving(nests_freely=True)])

DIALECT.define(
    "apply",
    syntax=GIVES_INDEX,
    shape=shapes.LEAST_RESULT,
    interfaces=[shapes.MAP_FIRST, verification.APPLY],
    formats=verification.APPLY_FORMATS,
)
DIALECT.define(
    "min",
    syntax=GIVES_INDEX,
    shape=shapes.LEAST_RESULT,
    interfaces=[shapes.MAP_FIRST, verification.MIN_MAX],
    formats=verification.APPLY_FORMATS,
)
DIALECT.define(
    "max",
    syntax=GIVES_INDEX,
    shape=shapes.GREATEST_RESULT,
    interfaces=[shapes.MAP_FIRST, verification.MIN_MAX],
    formats=verification.APPLY_FORMATS,
)
DIALECT.define(
    "linearize_index",
    traits=[CHANGED_SINCE],
    syntax=OpSyntax(results=[Either(FIRST, INDEX)], operands=[UNWRITTEN]),
    formats=verification.LINEARIZE_FORMATS,
    interfaces=[verification.BASIS],
)
DIALECT.define(
    "delinearize_index",
    traits=[CHANGED_SINCE],
    syntax=OpSyntax(results=[Either(FIRST, INDEX)], operands=[UNWRITTEN]),
    formats=verification.DELINEARIZE_FORMATS,
    interfaces=[verification.BASIS],
)
DIALECT.define(
    "load",
    syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, INDEX], merges_repeats=True),
    formats=verification.LOAD_FORMATS,
    interfaces=[verification.LOAD, Indexed("map")],
)
DIALECT.define(
    "store",
    syntax=OpSyntax(operands=[ElementOf(FIRST), FIRST, INDEX], merges_repeats=True),
    formats=verification.STORE_FORMATS,
    interfaces=[verification.STORE, Indexed("map")],
)
DIALECT.define(
    "vector_load",
    syntax=OpSyntax(results=[SECOND], operands=[FIRST, INDEX], merges_repeats=True),
    formats=verification.VECTOR_LOAD_FORMATS,
    interfaces=[verification.VECTOR_LOAD],
)
DIALECT.define(
    "for",
    syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN], arguments=HeaderArguments([INDEX, RESULTS])),
    flow=Flow(Control.FOR),
    formats=verification.FOR_FORMATS,
    interfaces=[verification.FOR, verification.BODY],
)
DIALECT.define(
    "parallel",
    syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN], arguments=HeaderArguments([INDEX])),
    formats=verification.PARALLEL_FORMATS,
    interfaces=[verification.BODY],
)
DIALECT.define(
    "if",
    syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN]),
    flow=Flow(Control.BRANCH, first_operand=None),
    formats=verification.IF_FORMATS,
    interfaces=[verification.IF, verification.BODY],
)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)

DIALECT.define("vector_store", formats=verification.VECTOR_STORE_FORMATS, interfaces=[verification.VECTOR_STORE])
DIALECT.define("dma_start dma_wait")  # No `.td` file has these.
