"""The index dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import CAST, OpSyntax
from ..definitions.type_rules import I1, INDEX

DIALECT = Dialect("index")

DIALECT.define("*", syntax=OpSyntax(results=[INDEX], operands=[INDEX]))
DIALECT.define("casts castu", syntax=CAST)
DIALECT.define("cmp bool.constant", syntax=OpSyntax(results=[I1], operands=[INDEX]))
