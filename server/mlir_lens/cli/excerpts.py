"""Diagnostics as a compiler prints them, with the line at fault."""

import re
import sys
import unicodedata
from collections.abc import Iterable

from mlir_analysis import Document
from mlir_analysis.analyses.verification import document_errors
from mlir_analysis.ir.diagnostic import Diagnostic
from mlir_analysis.syntax.buffer import Span
from mlir_analysis.syntax.colour import blank_colour

_WIDTH = 160
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def render(diagnostic: Diagnostic, path: str, lines: list[str], kind: str = "") -> str:
    """A diagnostic and its notes. `kind` replaces the name of its severity."""
    headline = f"{kind or diagnostic.severity.name.lower()}: {diagnostic.message} [{diagnostic.code}]"
    parts = [_entry(path, diagnostic.span, headline, lines)]
    parts += [_entry(path, note.at.span, f"note: {note.message}", lines) for note in diagnostic.notes]
    return "".join(parts)


def report(diagnostics: Iterable[Diagnostic], path: str, lines: list[str]) -> None:
    """Prints them on standard error, in the order of the text."""
    sys.stderr.writelines(render(each, path, lines) for each in sorted(diagnostics, key=lambda each: each.span))


def report_errors(document: Document, path: str) -> bool:
    """Whether there were any. They come before a command's own complaints, which they often cause."""
    errors = document_errors(document)
    report(errors, path, document.lines)
    return bool(errors)


def printable(text: str) -> str:
    """A file's control characters must not drive the terminal."""
    return _CONTROL.sub("?", text)


def _entry(path: str, span: Span, headline: str, lines: list[str]) -> str:
    row, column = span.start
    line = blank_colour(lines[row])
    first = max(0, column - _WIDTH // 2) if column > _WIDTH * 3 // 4 else 0
    last = min(first + _WIDTH, span.end[1] if span.end[0] == row else len(line))
    before = ("..." if first else "") + line[first:column]
    after = line[column : first + _WIDTH] + ("..." if len(line) > first + _WIDTH else "")
    padding = "".join("\t" if char == "\t" else " " * _cells(char) for char in before)
    marker = "^".ljust(sum(map(_cells, line[column:last])), "~")
    return printable(f"{path}:{row + 1}:{column + 1}: {headline}\n  {before}{after}\n  {padding}{marker}\n")


def _cells(char: str) -> int:
    return 0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
