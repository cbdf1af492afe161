"""A document's diagnostics, as the editor and `mlir-lens check` show them."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from .analyses.aliases import Aliases, AliasRemarks
from .analyses.expectations import is_expected
from .analyses.names import Names
from .analyses.shapes import Shapes
from .ir.chunk import Analysis
from .ir.diagnostic import Diagnostic, Place, Severity
from .ir.document import Document
from .rewrites.promotion import PromotionCheck

ANALYSES: dict[str, type[Analysis]] = {"alias": Aliases, "shape": Shapes, "promote": PromotionCheck}
"""The analyses that have diagnostics, by the word that their codes start with."""


@dataclass(frozen=True, slots=True)
class ReportOptions:
    cap: int = 200
    """How many diagnostics a file shows besides its errors."""
    severities: Mapping[str, Severity | None] = field(default_factory=dict)
    """By code, or by a code's first word. None turns those diagnostics off."""
    alias_remarks: bool = False
    """TensorFlow's remark on every resource, in place of our alias diagnostics."""

    @property
    def analyses(self) -> list[type[Analysis]]:
        kinds = ANALYSES | {"alias": AliasRemarks} if self.alias_remarks else ANALYSES
        return [kind for word, kind in kinds.items() if self.severities.get(word, True)]

    def adjust(self, diagnostic: Diagnostic) -> Diagnostic | None:
        code = diagnostic.code
        severity = self.severities.get(code, self.severities.get(code.partition("-")[0], diagnostic.severity))
        if severity is diagnostic.severity:
            return diagnostic
        return replace(diagnostic, severity=severity) if severity else None


def read(document: Document, deadline: float = math.inf) -> bool:
    """Reads chunks until a deadline of `time.perf_counter()`. True once all errors are known."""
    for chunk in document.chunks:
        if not chunk.is_read:
            if time.perf_counter() > deadline:
                return False
            chunk.body  # noqa: B018  (asking for it reads it)
    return True


def analyse(document: Document, options: ReportOptions, deadline: float = math.inf) -> bool:
    """Works until a deadline. True once all diagnostics are known."""
    kinds = options.analyses
    return read(document, deadline) and all(
        chunk.analysis(kind).advance(deadline) for chunk in document.chunks for kind in kinds
    )


def prepare_hovers(document: Document, deadline: float) -> bool:
    """Works until a deadline on the facts that no diagnostic needs. True once they are known."""
    return all(chunk.analysis(kind).advance(deadline) for chunk in document.chunks for kind in (Names, Aliases, Shapes))


def diagnostics(
    document: Document, options: ReportOptions, only_errors: bool = False, extra: Sequence[Diagnostic] = ()
) -> list[Diagnostic]:
    """Errors first. `only_errors` leaves out all that needs an analysis, and so takes no time.

    `extra` are another tool's diagnostics, to be treated like ours.
    """
    if document.refusal:
        return [document.refusal]
    found = list(extra)
    hidden = 0
    for chunk in document.chunks:
        found += chunk.errors()
        for kind in () if only_errors else options.analyses:
            first, count = chunk.solved(kind).diagnostics(options.cap + 1)
            found += first
            hidden += count - len(first)
    found = [each for each in map(options.adjust, found) if each]
    if document.has_expectations:
        found = [_as_met(each) if is_expected(each, document.lines) else each for each in found]
    found.sort(key=lambda each: (each.severity, each.span, each.code))
    keep = sum(each.severity is Severity.ERROR for each in found) + options.cap
    if len(found) > keep:
        message = f"{hidden + len(found) - keep:,} more diagnostics are not shown. Hover has no such limit"
        found[keep:] = [Diagnostic("more", Severity.INFORMATION, message, Place(found[keep].span))]
    return found


def _as_met(diagnostic: Diagnostic) -> Diagnostic:
    return replace(diagnostic, severity=Severity.HINT, message=f"As expected: {diagnostic.message}")
