"""The compiler's own errors in a log. Each is a warning here, since the log itself is not at fault."""

from bisect import bisect_right
from dataclasses import replace

from ..ir.chunk import Chunk
from ..ir.diagnostic import Diagnostic, Note, Place, Severity
from ..ir.document import Document
from ..syntax.buffer import Span
from ..syntax.colour import blank_colour
from .headers import parse_header

_CODE = "log-compiler-error"
_LONGEST = 400


def failures(document: Document) -> list[Diagnostic]:
    """One for each error, which leads to the dump of the pass that failed; and one for such a dump without an error."""
    if not document.has_dumps:
        return []
    from ..syntax.log_text import COMPILER_ERROR  # Other files need not wait for it.

    chunks = document.chunks
    failed = [each for each in chunks if each.dump and "Failed" in each.dump and parse_header(each.dump).has_failed]
    explained, found = set(), []
    for row in document.compiler_errors:
        line = blank_colour(document.lines[row])
        error = COMPILER_ERROR.search(line)
        message = " ".join(line[error.end() if error else 0 :][:_LONGEST].split())
        below = bisect_right(failed, row, key=lambda chunk: chunk.start)
        culprit = failed[below] if below < len(failed) else document.chunk_at(row)
        notes = (_note(culprit),) if culprit and culprit.dump else ()
        explained.add(culprit)
        found.append(Diagnostic(_CODE, Severity.WARNING, f"The compiler failed: {message}", _line(row, line), notes))
    for chunk in (each for each in failed if each not in explained):
        message = f"{parse_header(chunk.dump or '').name} failed, and the log does not say why"
        found.append(Diagnostic(_CODE, Severity.WARNING, message, _line(chunk.start, chunk.lines[chunk.start])))
    return found


def as_in_log(error: Diagnostic) -> Diagnostic:
    """One of our own errors. `<<UNKNOWN SSA VALUE>>` is what the compiler printed, and so no fault of the log."""
    return replace(error, severity=Severity.WARNING) if error.code == "value-unprinted" else error


def _note(chunk: Chunk) -> Note:
    header = parse_header(chunk.dump or "")
    if header.has_failed:
        message = f"The IR as {header.name} left it when it failed"
    elif header.when == "Before":
        message = f"The IR that {header.name} began with"
    else:
        message = f"The last IR before the error, after {header.name}"
    return Note(message, _line(chunk.start, chunk.lines[chunk.start]))


def _line(row: int, line: str) -> Place:
    return Place(Span((row, len(line) - len(line.lstrip())), (row, len(line.rstrip()))))
