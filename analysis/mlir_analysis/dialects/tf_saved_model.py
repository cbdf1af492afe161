"""TensorFlow's saved models."""

from ..definitions.dialect import Dialect
from ..definitions.resources import CLOSED

DIALECT = Dialect("tf_saved_model", interfaces=[CLOSED])
