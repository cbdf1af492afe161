"""OpenACC."""

from ..definitions.dialect import Dialect
from ..definitions.moving import Moving

DIALECT = Dialect("acc", interfaces=[Moving(inspects_producers=True)])
