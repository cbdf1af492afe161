"""The quant dialect."""

from ..definitions.dialect import Dialect
from ..definitions.resources import CLOSED

DIALECT = Dialect("quant", interfaces=[CLOSED])
