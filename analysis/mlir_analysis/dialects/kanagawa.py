"""CIRCT's kanagawa dialect."""

from ..definitions.dialect import Dialect
from ..definitions.traits import SYMBOL

DIALECT = Dialect("kanagawa")

DIALECT.define("instance", traits=[SYMBOL])
