"""IREE's vm dialect."""

from ..definitions.dialect import Dialect
from ..definitions.traits import SYMBOL, SYMBOL_USER

DIALECT = Dialect("vm")

DIALECT.define("global.ref", traits=[SYMBOL])
DIALECT.define("export", traits=[SYMBOL_USER])
