"""`// expected-error {{...}}` comments, as `mlir-opt --verify-diagnostics` reads them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..ir.diagnostic import Diagnostic, Severity

KINDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFORMATION: "remark", Severity.HINT: "remark"}

_EXPECTED = re.compile(
    r"expected-(error|warning|remark|note)(-re)? *+(?:@([+-]\d{1,9}|above|below|unknown))? *+\{\{(.*)\}\}"
)
_PATTERN = re.compile(r"\{\{(.*?)\}\}")
_REACH = 64
"""How far from a diagnostic the editor looks for its comment."""


class Expectation(NamedTuple):
    kind: str
    text: str
    is_pattern: bool
    line: int
    """The line it is about."""
    at: tuple[int, int]
    """Where the comment says so."""

    def matches(self, kind: str, message: str) -> bool:
        if kind != self.kind:
            return False
        if not self.is_pattern:
            return self.text in message
        parts = _PATTERN.split(self.text)
        pattern = "".join(f"(?:{part})" if number % 2 else re.escape(part) for number, part in enumerate(parts))
        try:
            return re.search(pattern, message) is not None
        except re.error:
            return False


def expectations(lines: list[str], start: int, end: int) -> Iterator[Expectation]:
    """Those written between two lines."""
    found = {
        row: match for row in range(start, end) if "expected-" in lines[row] and (match := _EXPECTED.search(lines[row]))
    }
    above: dict[int, int] = {}
    below: dict[int, int] = {}
    # `@above` and `@below` mean the nearest line that expects nothing itself.
    for row in found:
        above[row] = above.get(row - 1, row - 1)
    for row in reversed(found):
        below[row] = below.get(row + 1, row + 1)
    for row, match in found.items():
        kind, is_pattern, offset, text = match.groups()
        line = {"above": above[row], "below": below[row], "unknown": -1, None: row}.get(offset)
        yield Expectation(
            kind, text, bool(is_pattern), row + int(offset) if line is None else line, (row, match.start())
        )


def is_expected(diagnostic: Diagnostic, lines: list[str]) -> bool:
    line = diagnostic.span.start[0]
    # A pass's error is a mere warning in the editor, unless the file's RUN line asks for the pass.
    kinds = ("warning", "error") if diagnostic.severity is Severity.WARNING else (KINDS[diagnostic.severity],)
    nearby = expectations(lines, max(0, line - _REACH), min(len(lines), line + _REACH))
    return any(each.line == line and each.matches(kind, diagnostic.message) for each in nearby for kind in kinds)


def compare(
    diagnostics: Iterable[Diagnostic], expected: Iterable[Expectation]
) -> tuple[list[Diagnostic], list[Expectation]]:
    """The diagnostics that nothing expects, and the expectations that nothing meets. Notes need no comment."""
    unmet = list(expected)
    by_line: dict[int, list[Expectation]] = {}
    for each in unmet:
        by_line.setdefault(each.line, []).append(each)
    met: set[Expectation] = set()

    def meet(kind: str, message: str, line: int) -> bool:
        matching = [each for each in by_line.get(line, ()) if each.matches(kind, message)]
        met.update([each for each in matching if each not in met][:1])
        return bool(matching)

    unexpected = []
    for diagnostic in diagnostics:
        if not meet(KINDS[diagnostic.severity], diagnostic.message, diagnostic.span.start[0]):
            unexpected.append(diagnostic)
        for note in diagnostic.notes:
            meet("note", note.message, note.at.span.start[0])
    return unexpected, [each for each in unmet if each not in met]
