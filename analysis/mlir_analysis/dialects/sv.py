"""CIRCT's sv dialect."""

from ..definitions.dialect import Dialect
from ..definitions.traits import SYMBOL_USER

DIALECT = Dialect("sv")

DIALECT.define("ifdef ifdef.procedural macro.def", traits=[SYMBOL_USER])
