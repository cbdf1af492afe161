"""The affine dialect."""

from ...definitions.control_flow import Control, Flow
from ...definitions.dialect import Dialect
from ...definitions.op_syntax import GIVES_INDEX, OPERAND_TYPES, HeaderArguments, OpSyntax
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import FIRST, INDEX, OUTPUTS, RESULTS, SECOND, UNWRITTEN, Either, ElementOf
from . import shapes

DIALECT = Dialect("affine")

DIALECT.define("apply min", syntax=GIVES_INDEX, shape=shapes.LEAST_RESULT, interfaces=[shapes.MAP_FIRST])
DIALECT.define("max", syntax=GIVES_INDEX, shape=shapes.GREATEST_RESULT, interfaces=[shapes.MAP_FIRST])
DIALECT.define(
    "linearize_index delinearize_index", syntax=OpSyntax(results=[Either(FIRST, INDEX)], operands=[UNWRITTEN])
)
DIALECT.define("load", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, INDEX], merges_repeats=True))
DIALECT.define("store", syntax=OpSyntax(operands=[ElementOf(FIRST), FIRST, INDEX], merges_repeats=True))
DIALECT.define("vector_load", syntax=OpSyntax(results=[SECOND], operands=[FIRST, INDEX], merges_repeats=True))
DIALECT.define(
    "for",
    syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN], arguments=HeaderArguments([INDEX, RESULTS])),
    flow=Flow(Control.FOR),
)
DIALECT.define("parallel", syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN], arguments=HeaderArguments([INDEX])))
DIALECT.define(
    "if", syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN]), flow=Flow(Control.BRANCH, first_operand=None)
)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
