"""Inserting an `expected-` comment for a diagnostic."""

from collections.abc import Iterator
from functools import partial

from lsprotocol import types

from mlir_analysis.ir.diagnostic import Severity
from mlir_analysis.lit.expectations import KINDS
from mlir_analysis.rewrites.expect import expect

from . import ActionRequest, Offer

_MOST_OFFERS = 5


def offers(request: ActionRequest) -> Iterator[Offer]:
    """One for each line and kind of diagnostic that the editor shows here."""
    groups: dict[tuple[int, str], list[types.Diagnostic]] = {}
    for diagnostic in request.diagnostics:
        row, severity = diagnostic.range.start.line, Severity(diagnostic.severity or Severity.ERROR)
        # A diagnostic that is expected already is a hint.
        if (
            severity is not Severity.HINT
            and diagnostic.code != "more"
            and request.chunk.start <= row < request.chunk.end
        ):
            groups.setdefault((row, KINDS[severity]), []).append(diagnostic)
    has_many_rows = len({row for row, _ in groups}) > 1
    for (row, kind), diagnostics in list(groups.items())[:_MOST_OFFERS]:
        title = f"Insert an expected-{kind} comment" + (f" for line {row + 1}" if has_many_rows else "")
        rewrite = partial(expect, request.chunk, row, kind, [each.message for each in diagnostics])
        yield Offer(title, types.CodeActionKind.QuickFix, rewrite, tuple(diagnostics))
