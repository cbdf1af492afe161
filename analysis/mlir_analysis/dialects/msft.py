"""CIRCT's msft dialect."""

from ..definitions.dialect import Dialect
from ..definitions.traits import SYMBOL_USER

DIALECT = Dialect("msft")

DIALECT.define("pd.location pd.physregion pd.reg_location", traits=[SYMBOL_USER])
