"""The arith dialect."""

from ...analyses.shapes import arithmetic
from ...analyses.shapes.clauses import Clause, Clauses
from ...analyses.shapes.rules import elementwise, integers, layout
from ...analyses.shapes.rules.elementwise import like, same
from ...definitions.dialect import Dialect
from ...definitions.memory import Choice
from ...definitions.op_syntax import CAST, PREDICATE, SAME_TYPES, OpSyntax
from ...definitions.resources import CLOSED
from ...definitions.type_rules import BOOLEAN_LITERAL, FIRST, LAST, SECOND, UNWRITTEN, Either
from . import verification

DIALECT = Dialect("arith", interfaces=[CLOSED])

DIALECT.define("*", syntax=SAME_TYPES, shape=same())
DIALECT.define("extf", syntax=CAST, interfaces=[verification.EXTEND])
DIALECT.define("truncf", syntax=CAST, interfaces=[verification.TRUNCATE])
DIALECT.define("fptosi fptoui sitofp uitofp convertf", syntax=CAST)
DIALECT.define("bitcast", syntax=CAST, interfaces=[verification.BITCAST])
DIALECT.define("index_cast", syntax=CAST, shape=integers.signed_cast, interfaces=[verification.INDEX_CAST])
DIALECT.define("extsi", syntax=CAST, shape=integers.signed_cast, interfaces=[verification.EXTEND])
DIALECT.define("trunci", syntax=CAST, shape=integers.signed_cast, interfaces=[verification.TRUNCATE])
DIALECT.define("index_castui", syntax=CAST, shape=integers.unsigned_cast, interfaces=[verification.INDEX_CAST])
DIALECT.define("extui", syntax=CAST, shape=integers.unsigned_cast, interfaces=[verification.EXTEND])
DIALECT.define("scaling_extf scaling_truncf", syntax=CAST, shape=like())
DIALECT.define(
    "constant",
    syntax=OpSyntax(results=[Either(FIRST, BOOLEAN_LITERAL)]),
    shape=layout.constant,
    interfaces=[layout.VALUE_FIRST, verification.CONSTANT],
    formats=verification.CONSTANT_FORMATS,
)
DIALECT.define("cmpf", syntax=PREDICATE)
DIALECT.define(
    "cmpi",
    syntax=PREDICATE,
    shape=lambda op: integers.compare(op, "predicate"),
    interfaces=[Clauses(predicate=Clause())],
)
DIALECT.define(
    "select",
    syntax=OpSyntax(results=[LAST], operands=[UNWRITTEN, LAST], needs_type=True),
    shape=elementwise.same_or_scalar(arithmetic.select, 0),
    formats=verification.SELECT_FORMATS,
    interfaces=[Choice(1)],
)
DIALECT.define("addui_extended subui_extended", syntax=OpSyntax(results=[FIRST, SECOND], operands=[FIRST]))
DIALECT.define("addi", shape=integers.ADD)
DIALECT.define("subi", shape=integers.SUBTRACT)
DIALECT.define("muli", shape=integers.MULTIPLY)
DIALECT.define("divsi", shape=integers.DIVIDE)
DIALECT.define("divui", shape=integers.DIVIDE_UNSIGNED)
DIALECT.define("floordivsi", shape=integers.FLOOR_DIVIDE)
DIALECT.define("ceildivsi", shape=integers.CEIL_DIVIDE)
DIALECT.define("ceildivui", shape=integers.CEIL_DIVIDE_UNSIGNED)
DIALECT.define("remsi", shape=integers.REMAINDER)
DIALECT.define("remui", shape=integers.REMAINDER_UNSIGNED)
DIALECT.define("maxsi", shape=integers.MAXIMUM)
DIALECT.define("minsi", shape=integers.MINIMUM)
DIALECT.define("maxui", shape=integers.MAXIMUM_UNSIGNED)
DIALECT.define("minui", shape=integers.MINIMUM_UNSIGNED)
DIALECT.define("shli", shape=integers.SHIFT_LEFT)
DIALECT.define("shrsi", shape=integers.SHIFT_RIGHT)
DIALECT.define("andi", shape=integers.AND)
DIALECT.define("ori", shape=integers.OR)
DIALECT.define("xori", shape=integers.XOR)
