"""The public API. `docs/command-line.md` describes it."""

import sys

from . import promotion, report
from .definitions.registry import Registry
from .dialects import standard_registry
from .facts import ValueFacts, value_records
from .ir.diagnostic import Diagnostic
from .ir.document import Document
from .ir.functions import functions_in, symbol_name


class PromotionError(ValueError):
    """The function cannot be promoted, and nothing was changed."""

    def __init__(self, message: str, reasons: list[Diagnostic]) -> None:
        super().__init__(message)
        self.reasons = reasons
        """One for each op in the way."""


def parse(text: str, split: bool | None = None, registry: Registry | None = None) -> Document:
    """Never fails: what is wrong with the text is in its diagnostics.

    `split` says whether `// -----` splits the text. By default its RUN lines say, and without any it does.
    `registry` holds the dialects to read it with, by default those of `standard_registry()`.
    """
    return Document(text, registry or standard_registry(), split)


def diagnostics(document: Document) -> list[Diagnostic]:
    """Errors first, with no cap."""
    return report.diagnostics(document, report.ReportOptions(cap=sys.maxsize - 1))


def values(document: Document) -> list[ValueFacts]:
    """In the order of the text."""
    return [facts for chunk in document.chunks for facts in value_records(chunk)]


def promote(document: Document, function: str = "main") -> str:
    """The text with the function of this name made pure, in each chunk that has one. The document stays as it is."""
    found = [(chunk, op) for chunk in document.chunks for op in functions_in(chunk.body) if symbol_name(op) == function]
    if not found:
        raise PromotionError(f"no function is called @{function}", [])
    rewrites = [promotion.promote(chunk, op) for chunk, op in found]
    if reasons := [reason for rewrite in rewrites for reason in rewrite.refusals]:
        raise PromotionError(f"line {reasons[0].span.start[0] + 1}: {reasons[0].message}", reasons)
    text = document.buffer.preview(edit for rewrite in rewrites for edit in rewrite.edits)
    return text.replace("\n", document.buffer.newline)
