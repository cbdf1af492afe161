"""Reads and analyses MLIR text of any dialect. The names in `__all__` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import (
        DefinitionsWarning,
        PromotionError,
        default_registry,
        diagnostics,
        load_definitions,
        parse,
        promote,
        set_default_registry,
        values,
    )
    from .dialects import standard_registry
    from .facts import ValueFacts
    from .ir.diagnostic import Diagnostic, Severity
    from .ir.document import Document
    from .syntax.buffer import Span, TextEdit
else:

    def __getattr__(name):
        """The analyses are imported when first used, so that the process that reads `.td` files starts without them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".api", __name__), name)


__all__ = [
    "DefinitionsWarning",
    "Diagnostic",
    "Document",
    "PromotionError",
    "Severity",
    "Span",
    "TextEdit",
    "ValueFacts",
    "default_registry",
    "diagnostics",
    "load_definitions",
    "parse",
    "promote",
    "set_default_registry",
    "standard_registry",
    "values",
]
