"""The cf dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import CONVENTIONAL, OpSyntax
from ..definitions.traits import FORWARDS_LAST_OPERANDS, TERMINATOR
from ..definitions.type_rules import UNWRITTEN

DIALECT = Dialect("cf")

DIALECT.define("br cond_br", traits=[TERMINATOR, FORWARDS_LAST_OPERANDS], syntax=CONVENTIONAL)
DIALECT.define("switch", traits=[TERMINATOR, FORWARDS_LAST_OPERANDS], syntax=OpSyntax(operands=[UNWRITTEN]))
DIALECT.define("assert", syntax=CONVENTIONAL)
