"""CIRCT's fsm dialect."""

from ..definitions.dialect import Dialect
from ..definitions.traits import SYMBOL_USER

DIALECT = Dialect("fsm")

DIALECT.define("transition", traits=[SYMBOL_USER])
