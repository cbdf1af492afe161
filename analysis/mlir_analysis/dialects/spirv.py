"""The spirv dialect."""

from ..definitions.dialect import Dialect
from ..definitions.traits import SYMBOL_USER

DIALECT = Dialect("spirv")

DIALECT.define("EntryPoint ExecutionMode ExecutionModeId", traits=[SYMBOL_USER])
