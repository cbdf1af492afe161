"""The linalg dialect."""

from ...analyses.shapes.rules import sizes
from ...definitions.dialect import Dialect
from ...definitions.op_syntax import GIVES_INDEX, OPERAND_TYPES, HeaderArguments, OpSyntax
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import OUTPUTS, UNWRITTEN, Either, InClause
from . import shapes

DIALECT = Dialect("linalg")

DIALECT.define("*", syntax=OpSyntax(results=[Either(OUTPUTS, InClause("outs"))]), shape=shapes.structured())
DIALECT.define("index", syntax=GIVES_INDEX)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("pack unpack", syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN]), shape=sizes.packed)
DIALECT.define(
    "map reduce",
    syntax=OpSyntax(results=[InClause("outs")], arguments=HeaderArguments(are_typed=True), names_payload=True),
)
DIALECT.define("matmul", shape=shapes.structured("mk kn mn"))
DIALECT.define("batch_matmul", shape=shapes.structured("bmk bkn bmn"))
DIALECT.define("matvec", shape=shapes.structured("mk k m"))
DIALECT.define("vecmat", shape=shapes.structured("k kn n"))
DIALECT.define("dot", shape=shapes.structured("k k "))
