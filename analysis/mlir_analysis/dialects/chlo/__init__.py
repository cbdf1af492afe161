"""CHLO."""

from ...definitions.dialect import Dialect
from ...definitions.op_syntax import OpSyntax
from ...definitions.type_rules import FIRST, INPUTS, OUTPUTS

DIALECT = Dialect("chlo")

DIALECT.define("constant", syntax=OpSyntax(results=[FIRST], needs_type=True))
DIALECT.define("top_k", syntax=OpSyntax(results=[OUTPUTS], operands=[INPUTS]))
