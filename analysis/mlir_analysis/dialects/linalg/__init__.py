"""The linalg dialect."""

from ...analyses.shapes.interfaces import ACCEPTS_REFINED_TYPES, NEEDS_EXACT_TYPES, RESULTS_ARE_OUTPUTS
from ...analyses.shapes.rules import sizes
from ...definitions.dialect import Dialect
from ...definitions.effects import READ, WRITE
from ...definitions.memory import OVERWRITES, Effects
from ...definitions.moving import Moving
from ...definitions.op_syntax import GIVES_INDEX, OPERAND_TYPES, HeaderArguments, OpSyntax
from ...definitions.resources import CLOSED
from ...definitions.traits import CHANGED_SINCE, RETURN_TRAITS
from ...definitions.type_rules import OUTPUTS, UNWRITTEN, Either, InClause
from . import shapes, verification

DIALECT = Dialect("linalg", interfaces=[CLOSED, Moving(nests_freely=True, need_their_parent=("index",))])

DIALECT.define(
    "*",
    traits=[RESULTS_ARE_OUTPUTS, ACCEPTS_REFINED_TYPES],
    syntax=OpSyntax(results=[Either(OUTPUTS, InClause("outs"))]),
    shape=shapes.structured(),
    formats=verification.NAMED_FORMATS,
    interfaces=[verification.NAMED],
)
DIALECT.define(
    "fill copy",
    traits=[RESULTS_ARE_OUTPUTS, ACCEPTS_REFINED_TYPES, OVERWRITES],
    formats=verification.NAMED_FORMATS,
    interfaces=[verification.NAMED, Effects(inputs=READ, outputs=WRITE)],
)
DIALECT.define("index", syntax=GIVES_INDEX)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define(
    "pack unpack",
    traits=[CHANGED_SINCE, NEEDS_EXACT_TYPES],
    syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN]),
    shape=sizes.packed,
    formats=verification.PACK_FORMATS,
    interfaces=[verification.PACK],
)
DIALECT.define(
    "map",
    traits=[NEEDS_EXACT_TYPES],
    syntax=OpSyntax(results=[InClause("outs")], arguments=HeaderArguments(are_typed=True), names_payload=True),
    formats=verification.MAP_FORMATS,
    interfaces=[verification.MAP, verification.MAP_BODY],
)
DIALECT.define(
    "reduce",
    traits=[NEEDS_EXACT_TYPES],
    syntax=OpSyntax(results=[InClause("outs")], arguments=HeaderArguments(are_typed=True), names_payload=True),
    formats=verification.REDUCE_FORMATS,
    interfaces=[verification.REDUCE, verification.REDUCE_BODY],
)
DIALECT.define(
    "matmul", shape=shapes.structured("mk kn mn"), formats=verification.NAMED_FORMATS, interfaces=[verification.NAMED]
)
DIALECT.define(
    "batch_matmul",
    shape=shapes.structured("bmk bkn bmn"),
    formats=verification.NAMED_FORMATS,
    interfaces=[verification.NAMED],
)
DIALECT.define(
    "matvec", shape=shapes.structured("mk k m"), formats=verification.NAMED_FORMATS, interfaces=[verification.NAMED]
)
DIALECT.define(
    "vecmat", shape=shapes.structured("k kn n"), formats=verification.NAMED_FORMATS, interfaces=[verification.NAMED]
)
DIALECT.define(
    "dot", shape=shapes.structured("k k "), formats=verification.NAMED_FORMATS, interfaces=[verification.NAMED]
)

DIALECT.define(
    "generic", formats=verification.GENERIC_FORMATS, interfaces=[verification.GENERIC, verification.GENERIC_BODY]
)
DIALECT.define(
    "transpose", traits=[NEEDS_EXACT_TYPES], formats=verification.TRANSPOSE_FORMATS, interfaces=[verification.TRANSPOSE]
)
DIALECT.define(
    "broadcast", traits=[NEEDS_EXACT_TYPES], formats=verification.BROADCAST_FORMATS, interfaces=[verification.BROADCAST]
)
DIALECT.define("softmax winograd_filter_transform winograd_input_transform winograd_output_transform")
