"""The ub dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import RESULT_TYPE_FIRST
from ..definitions.resources import CLOSED

DIALECT = Dialect("ub", interfaces=[CLOSED])

DIALECT.define("poison", syntax=RESULT_TYPE_FIRST)
