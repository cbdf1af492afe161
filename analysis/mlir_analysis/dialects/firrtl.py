"""CIRCT's firrtl dialect."""

from ..definitions.dialect import Dialect
from ..definitions.traits import SYMBOL_USER

DIALECT = Dialect("firrtl")

DIALECT.define("layerblock", traits=[SYMBOL_USER])
