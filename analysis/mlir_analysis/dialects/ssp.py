"""CIRCT's ssp dialect."""

from ..definitions.dialect import Dialect
from ..definitions.traits import SYMBOL

DIALECT = Dialect("ssp")

DIALECT.define("instance", traits=[SYMBOL])
