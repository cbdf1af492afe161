"""The ub dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import RESULT_TYPE_FIRST

DIALECT = Dialect("ub")

DIALECT.define("poison", syntax=RESULT_TYPE_FIRST)
