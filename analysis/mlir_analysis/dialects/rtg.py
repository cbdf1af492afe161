"""CIRCT's rtg dialect."""

from ..definitions.dialect import Dialect
from ..definitions.traits import SYMBOL_USER

DIALECT = Dialect("rtg")

DIALECT.define("perform", traits=[SYMBOL_USER])
