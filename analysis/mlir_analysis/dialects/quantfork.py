"""TensorFlow's quantfork dialect."""

from ..definitions.dialect import Dialect
from ..definitions.resources import CLOSED

DIALECT = Dialect("quantfork", interfaces=[CLOSED])
