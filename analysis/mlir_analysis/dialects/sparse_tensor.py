"""The sparse_tensor dialect."""

from ..definitions.dialect import Dialect
from ..definitions.resources import CLOSED

DIALECT = Dialect("sparse_tensor", interfaces=[CLOSED])
