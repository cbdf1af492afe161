"""What each handle may stand for: the engine for every kind of memory, and its use for resources."""

from .function_scope import AliasRemarks
from .module_scope import Aliases
from .variables import UNKNOWN, Identity, Variable

__all__ = ["UNKNOWN", "AliasRemarks", "Aliases", "Identity", "Variable"]
