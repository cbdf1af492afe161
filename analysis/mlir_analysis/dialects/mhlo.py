"""MHLO, whose ops are StableHLO's."""

from ..definitions.dialect import Dialect
from .stablehlo import define_hlo_ops

DIALECT = Dialect("mhlo")

define_hlo_ops(DIALECT)
