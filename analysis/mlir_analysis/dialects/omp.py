"""OpenMP."""

from ..definitions.dialect import Dialect
from ..definitions.moving import Moving

DIALECT = Dialect("omp", interfaces=[Moving(inspects_producers=True)])
