"""Reads and analyses MLIR text of any dialect. The names in `__all__` are the public API."""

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
