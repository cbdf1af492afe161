"""The index dialect."""

from ..analyses.shapes.clauses import Clause, Clauses
from ..analyses.shapes.rules import integers, layout
from ..definitions.dialect import Dialect
from ..definitions.op_syntax import CAST, OpSyntax
from ..definitions.resources import CLOSED
from ..definitions.type_rules import I1, INDEX

DIALECT = Dialect("index", interfaces=[CLOSED])

DIALECT.define("*", syntax=OpSyntax(results=[INDEX], operands=[INDEX]))
DIALECT.define("casts", syntax=CAST, shape=integers.signed_cast)
DIALECT.define("castu", syntax=CAST, shape=integers.unsigned_cast)
DIALECT.define(
    "cmp",
    syntax=OpSyntax(results=[I1], operands=[INDEX]),
    shape=lambda op: integers.compare(op, "pred"),
    interfaces=[Clauses(pred=Clause())],
)
DIALECT.define(
    "bool.constant",
    syntax=OpSyntax(results=[I1], operands=[INDEX]),
    shape=layout.constant,
    interfaces=[layout.VALUE_FIRST],
)
DIALECT.define("constant", shape=layout.constant, interfaces=[layout.VALUE_FIRST])
DIALECT.define("add", shape=integers.ADD)
DIALECT.define("sub", shape=integers.SUBTRACT)
DIALECT.define("mul", shape=integers.MULTIPLY)
DIALECT.define("divs", shape=integers.DIVIDE)
DIALECT.define("divu", shape=integers.DIVIDE_UNSIGNED)
DIALECT.define("floordivs", shape=integers.FLOOR_DIVIDE)
DIALECT.define("ceildivs", shape=integers.CEIL_DIVIDE)
DIALECT.define("ceildivu", shape=integers.CEIL_DIVIDE_UNSIGNED)
DIALECT.define("rems", shape=integers.REMAINDER)
DIALECT.define("remu", shape=integers.REMAINDER_UNSIGNED)
DIALECT.define("maxs", shape=integers.MAXIMUM)
DIALECT.define("mins", shape=integers.MINIMUM)
DIALECT.define("maxu", shape=integers.MAXIMUM_UNSIGNED)
DIALECT.define("minu", shape=integers.MINIMUM_UNSIGNED)
DIALECT.define("shl", shape=integers.SHIFT_LEFT)
DIALECT.define("shrs", shape=integers.SHIFT_RIGHT)
DIALECT.define("and", shape=integers.AND)
DIALECT.define("or", shape=integers.OR)
DIALECT.define("xor", shape=integers.XOR)
