"""CIRCT's arc dialect."""

from ..definitions.dialect import Dialect
from ..definitions.traits import SYMBOL_USER

DIALECT = Dialect("arc")

DIALECT.define("sim.instantiate", traits=[SYMBOL_USER])
