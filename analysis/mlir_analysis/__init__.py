"""Reads and analyses MLIR text of any dialect. The names in `__all__` are the public API."""

from .api import PromotionError, diagnostics, parse, promote, values
from .dialects import standard_registry
from .facts import ValueFacts
from .ir.diagnostic import Diagnostic, Severity
from .ir.document import Document
from .syntax.buffer import Span, TextEdit

__all__ = [
    "Diagnostic",
    "Document",
    "PromotionError",
    "Severity",
    "Span",
    "TextEdit",
    "ValueFacts",
    "diagnostics",
    "parse",
    "promote",
    "standard_registry",
    "values",
]
