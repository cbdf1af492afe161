"""Which variables each resource handle may stand for."""

from .function_scope import AliasRemarks
from .module_scope import Aliases
from .variables import UNKNOWN, Kind, Variable

__all__ = ["UNKNOWN", "AliasRemarks", "Aliases", "Kind", "Variable"]
