"""Cuts that go by lines: chunks, comments, names, indentation, and any line of a text that has syntax errors."""

from collections.abc import Iterator, Sequence

from ..ir.chunk import Chunk
from ..lexical import without_comments
from ..rewrites.indentation import indent
from ..rewrites.strip_names import strip_names
from ..syntax.buffer import Span, TextEdit
from ..syntax.separators import MARKER
from .draft import Cut, Draft


def _drop_chunks(draft: Draft, chunks: Sequence[Chunk]) -> list[TextEdit]:
    start, end = chunks[0].start, chunks[-1].end
    if start == 0 and draft.document.lines[end : end + 1] == [MARKER]:
        end += 1  # It would separate the rest from nothing.
    return [TextEdit(Span((start, 0), (end, 0)), "")]


def _comments(draft: Draft) -> Iterator[list[Span]]:
    """All but the separators of later chunks, and the header of a dump, which says that it may lack its callees."""
    if "//" not in draft.text:
        return
    lines, chunks = draft.document.lines, draft.document.chunks
    heads = {chunk.start for chunk in chunks[1:] if chunk.start > 0}
    code = without_comments("\n".join(lines)).split("\n")
    yield [
        Span((row, len(kept.rstrip())), (row, len(line)))
        for row, (line, kept) in enumerate(zip(lines, code, strict=True))
        if len(kept) < len(line) and row not in heads
    ]


def _broken_lines(draft: Draft) -> Iterator[list[Span]]:
    if any(code.startswith("syntax") for code in draft.faults):
        yield [Span((row, 0), (row, len(line))) for row, line in enumerate(draft.document.lines) if line]


def _erase(draft: Draft, spans: Sequence[Span]) -> list[TextEdit]:
    return [TextEdit(span, "") for span in spans]


CHUNKS = Cut[Chunk]("chunks", lambda draft: [draft.document.chunks] if draft.document.chunks[1:] else [], _drop_chunks)
COMMENTS = Cut("comments", _comments, _erase)
LINES = Cut("lines", _broken_lines, _erase)
NAMES = Cut[Chunk](
    "names",
    lambda draft: [draft.document.chunks],
    lambda draft, chunks: [edit for chunk in chunks for edit in strip_names(chunk).edits],
)
INDENTATION = Cut[Chunk](
    "indentation",
    lambda draft: [draft.document.chunks],
    lambda draft, chunks: [edit for chunk in chunks for edit in indent(chunk).edits],
)
