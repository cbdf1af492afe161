"""The linalg dialect."""

from ...definitions.dialect import Dialect
from ...definitions.op_syntax import GIVES_INDEX, OPERAND_TYPES, HeaderArguments, OpSyntax
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import OUTPUTS, UNWRITTEN, Either, InClause

DIALECT = Dialect("linalg")

DIALECT.define("*", syntax=OpSyntax(results=[Either(OUTPUTS, InClause("outs"))]))
DIALECT.define("index", syntax=GIVES_INDEX)
DIALECT.define("yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("pack unpack", syntax=OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN]))
DIALECT.define(
    "map reduce",
    syntax=OpSyntax(results=[InClause("outs")], arguments=HeaderArguments(are_typed=True), names_payload=True),
)
