"""The dialects that mlir-lens knows. Any other is read by MLIR's conventions alone.

Each is the `DIALECT` of the file or package that has its name.
"""

from functools import cache, partial
from importlib import import_module
from pkgutil import iter_modules

from ..definitions.dialect import Dialect
from ..definitions.registry import Registry
from ..definitions.sources import Origin, Source
from . import facts
from .builtin import BARE_NAMES


@cache
def standard_registry() -> Registry:
    """The registry that a document gets unless it is given another."""
    loaders = {module.name: partial(_load, module.name) for module in iter_modules(__path__)}
    return Registry(loaders, BARE_NAMES, [Source(Origin.SHIPPED, facts.dialect_names(), facts.dialect)])


def _load(name: str) -> Dialect | None:
    return getattr(import_module(f"{__name__}.{name}"), "DIALECT", None)
