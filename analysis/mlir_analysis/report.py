"""A document's diagnostics, as the editor and `mlir-lens check` show them."""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from .analyses.aliases import Aliases, AliasRemarks
from .analyses.buffers import BufferChecks, Buffers
from .analyses.names import Names
from .analyses.shapes import Shapes
from .analyses.verification import chunk_errors
from .analyses.verification.analysis import Verification
from .incremental.analysis import Analysis
from .ir.change import Change
from .ir.chunk import Chunk
from .ir.diagnostic import Diagnostic, Note, Place, Severity
from .ir.document import Document
from .lit.expectations import by_line, expectations, is_expected
from .logs.failures import as_in_log, failures
from .promotion import PromotionCheck
from .syntax.buffer import Span

STEP = 0.001
"""About how long one step of work takes, in seconds."""

ANALYSES: dict[str, type[Analysis]] = {
    "op": Verification,
    "alias": Aliases,
    "buffer": BufferChecks,
    "shape": Shapes,
    "promote": PromotionCheck,
}
"""The analyses that have diagnostics, by the word that their codes start with."""


@dataclass(frozen=True, slots=True)
class ReportOptions:
    """Which diagnostics are shown, and how severe each is."""

    cap: int = 200
    """How many diagnostics a file shows besides its errors."""
    severities: Mapping[str, Severity | None] = field(default_factory=dict)
    """By code, or by a code's first word. None turns those diagnostics off."""
    alias_remarks: bool = False
    """TensorFlow's remark on every resource, in place of our alias diagnostics."""

    @property
    def analyses(self) -> list[type[Analysis]]:
        """Those whose diagnostics are not turned off."""
        kinds = ANALYSES | {"alias": AliasRemarks} if self.alias_remarks else ANALYSES
        return [kind for word, kind in kinds.items() if self.severities.get(word, True)]

    def without_check_lines(self) -> "ReportOptions":
        """For the first report on a file that has just been opened, which need not wait for its CHECK lines."""
        return replace(self, severities={**self.severities, "check": None})

    def adjust(self, diagnostic: Diagnostic) -> Diagnostic | None:
        """With the severity that the user chose; None if it is turned off."""
        code = diagnostic.code
        severity = self.severities.get(code, self.severities.get(code.partition("-")[0], diagnostic.severity))
        if severity is diagnostic.severity:
            return diagnostic
        return replace(diagnostic, severity=severity) if severity else None


UNCAPPED = ReportOptions(cap=sys.maxsize - 1)


class _Summary(Analysis):
    """What a chunk's analyses found, kept until the chunk is edited. A pass log has hundreds of chunks."""

    def __init__(self, chunk: Chunk) -> None:
        super().__init__(chunk)
        self.options: ReportOptions | None = None
        self.by_severity: dict[Severity, list[Diagnostic]] = {}
        self.hidden = 0
        self.is_ready_for_hovers = False

    def update(self, change: Change) -> None:
        self.options, self.is_ready_for_hovers = None, False

    def gather(self, document: Document, options: ReportOptions) -> None:
        found: list[Diagnostic] = []
        self.hidden, self.by_severity = 0, {}
        for kind in options.analyses:
            first, count = self.chunk.solved(kind).diagnostics(options.cap + 1)
            found += first
            self.hidden += count - len(first)
        for diagnostic in sorted(_as_shown(found, document, options, [self.chunk]), key=_order):
            self.by_severity.setdefault(diagnostic.severity, []).append(diagnostic)
        self.options = options


def reading(document: Document) -> Iterator[None]:
    """Reads the chunks, so that all errors are known. Like the next two, it yields after each short step."""
    if document.is_long_log:
        document.shelf.trim()
    for chunk in document.chunks_in_use:
        if not chunk.is_read:
            chunk.read()
            yield


def analysing(document: Document, options: ReportOptions) -> Iterator[None]:
    """Works out all diagnostics. After an edit, start it anew: the work done so far is kept."""
    for chunk in document.chunks_in_use:
        if (summary := chunk.analysis(_Summary)).options is not options:
            yield from _solving(chunk, options.analyses)
            summary.gather(document, options)


def preparing_hovers(document: Document) -> Iterator[None]:
    """Works out the facts that no diagnostic needs."""
    for chunk in document.chunks_in_use:
        if not (summary := chunk.analysis(_Summary)).is_ready_for_hovers:
            yield from _solving(chunk, [Names, Aliases, Buffers, Shapes])
            summary.is_ready_for_hovers = True
    if not document.has_dumps:
        _ = document.has_expectations  # Or else the first error would wait for a search of every line.


def _solving(chunk: Chunk, kinds: list[type[Analysis]]) -> Iterator[None]:
    for kind in kinds:
        while not chunk.analysis(kind).advance(time.perf_counter() + STEP):
            yield
        yield


def diagnostics(
    document: Document, options: ReportOptions, only_errors: bool = False, extra: Sequence[Diagnostic] = ()
) -> list[Diagnostic]:
    """Errors first. `only_errors` leaves out all that needs an analysis, and so takes no time.

    `extra` are another tool's diagnostics, to be treated like ours.
    """
    if document.refusal:
        return [document.refusal]
    if document.is_long_log and not document.shelf.on_add:
        every = replace(options, cap=UNCAPPED.cap)
        return capped([each for _, found in by_chunk(document, every) for each in found], options.cap)
    return _of_chunks(document.chunks_in_use, document, options, only_errors, [*extra, *_of_whole(document, options)])


def by_chunk(document: Document, options: ReportOptions = UNCAPPED) -> Iterator[tuple[Chunk, list[Diagnostic]]]:
    """Each chunk and its diagnostics. Of a long log only the latest stay read, so use each before taking the next."""
    whole: dict[Chunk | None, list[Diagnostic]] = {}
    for each in _of_whole(document, options):
        whole.setdefault(document.chunk_at(each.span.start[0]), []).append(each)
    for chunk in document.chunks:
        found = _of_chunks([chunk], document, options, False, whole.get(chunk, []))
        yield chunk, list(map(_detached, found)) if document.is_long_log else found
        document.shelf.trim()


def _of_whole(document: Document, options: ReportOptions) -> list[Diagnostic]:
    """Those that come from no one chunk: the compiler's errors in a log, or the slips in a test's CHECK lines."""
    if document.has_dumps:
        return failures(document)
    return _check_warnings(document) if options.severities.get("check", True) else []


def _detached(diagnostic: Diagnostic) -> Diagnostic:
    """The same, but it keeps no tree alive."""
    notes = tuple(Note(message, Place(at.span)) for message, at in diagnostic.notes)
    return replace(diagnostic, at=Place(diagnostic.span), notes=notes)


def _of_chunks(
    chunks: list[Chunk], document: Document, options: ReportOptions, only_errors: bool, extra: list[Diagnostic]
) -> list[Diagnostic]:
    errors = [as_in_log(error) if document.has_dumps else error for chunk in chunks for error in chunk_errors(chunk)]
    if only_errors:  # Otherwise these would come and go with each keystroke in a large file.
        started = filter(None, (chunk.started(Verification) for chunk in chunks))
        errors += [error for verification in started for error in verification.errors_so_far()]
    found = _as_shown([*extra, *errors], document, options, chunks)
    hidden, taken = 0, dict.fromkeys(Severity, 0)
    for chunk in () if only_errors else chunks:
        if (summary := chunk.analysis(_Summary)).options is not options:
            summary.gather(document, options)
        hidden += summary.hidden
        for severity, alike in summary.by_severity.items():
            if severity is Severity.ERROR or taken[severity] <= options.cap:
                found += alike
                taken[severity] += len(alike)
            else:
                hidden += len(alike)
    return capped(found, options.cap, hidden)


def _check_warnings(document: Document) -> list[Diagnostic]:
    if not document.has_run_lines:
        return []
    from .lit.filecheck.index import warnings  # A dump is spared even the import.

    return warnings(document)


def capped(found: list[Diagnostic], cap: int, hidden: int = 0) -> list[Diagnostic]:
    """The errors, `cap` others, and one that counts the rest. `hidden` were left out of `found` already."""
    found = sorted(found, key=_order)
    keep = min(len(found), sum(each.severity is Severity.ERROR for each in found) + cap)
    if more := hidden + len(found) - keep:
        span = found[min(keep, len(found) - 1)].span if found else Span((0, 0), (0, 0))
        message = f"{more:,} more diagnostics are not shown. Hover has no such limit"
        found[keep:] = [Diagnostic("more", Severity.INFORMATION, message, Place(span))]
    return found


def _order(diagnostic: Diagnostic) -> tuple[Severity, Span, str]:
    return diagnostic.severity, diagnostic.span, diagnostic.code


def _as_shown(
    found: list[Diagnostic], document: Document, options: ReportOptions, chunks: list[Chunk]
) -> list[Diagnostic]:
    """With the user's severities, and as hints where a comment in these chunks expects them."""
    found = [each for each in map(options.adjust, found) if each]
    if not found or not document.has_expectations:
        return found
    expected = by_line(each for chunk in chunks for each in expectations(chunk.lines, chunk.start, chunk.end))
    return [
        replace(each, severity=Severity.HINT, message=f"As expected: {each.message}")
        if is_expected(each, expected)
        else each
        for each in found
    ]
