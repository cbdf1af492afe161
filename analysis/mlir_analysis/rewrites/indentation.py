"""Mends indentation, and changes nothing else.

An op's later lines move with its first. A comment at the margin stays there, as lit tests have it.

Before:

    func.func @f(%a: i1,
                 %b: i1) {
    // CHECK: cf.br
          cf.br ^next
      ^next:
     // Done.
     return
      }

After:

    func.func @f(%a: i1,
                 %b: i1) {
    // CHECK: cf.br
      cf.br ^next
    ^next:
      // Done.
      return
    }
"""

from ..analyses.verification import chunk_errors
from ..ir.chunk import Chunk
from ..ir.cursor import items_in
from ..ir.nodes import Label, Op, Region, Statement
from ..lexical import BLANK
from ..syntax.boundaries import indent_of
from ..syntax.buffer import Span, TextEdit
from .rewrite import Rewrite

_UNSURE = ("syntax-unclosed-region", "syntax-stray-brace", "syntax-limit")


def indent(chunk: Chunk, unit: str = "  ", rows: range | None = None) -> Rewrite:
    """`rows` are the lines that may change; by default, all."""
    if faults := [error for error in chunk_errors(chunk) if error.code in _UNSURE]:
        return Rewrite(refusals=faults)
    rows = range(max(chunk.start, rows.start), min(chunk.end, rows.stop)) if rows else range(chunk.start, chunk.end)
    edits = []
    for row, wanted in _Layout(chunk, unit, rows).wanted.items():
        line = chunk.lines[row]
        if row in rows and (old := _indent(line)) != wanted:
            start = int(line.startswith("\ufeff"))
            edits.append(TextEdit(Span((row, start), (row, start + len(old))), wanted))
    return Rewrite(edits)


def _indent(line: str) -> str:
    return line[: indent_of(line)].removeprefix("\ufeff")


class _Layout:
    def __init__(self, chunk: Chunk, unit: str, rows: range) -> None:
        self.wanted: dict[int, str] = {}
        """The indentation that each line should have."""
        self._lines, self._unit = chunk.lines, unit
        self._inside: dict[int, str] = {}
        """For a label's line or a `}`'s, the indentation of the ops above it."""
        self._regions: list[tuple[Region, str, str]] = [(chunk.body, "", "")]
        # A comment takes its place from the code below it.
        end = rows.stop
        while rows and end < chunk.end and self._is_comment_or_blank(end - 1):
            end += 1
        span = Span((rows.start, 0), (end, 0))
        for region, outer, inner in self._regions:
            for statement in items_in(region, span):
                self._place(statement, outer, inner)
        self._place_comments(range(rows.start, end))

    def _is_comment_or_blank(self, row: int) -> bool:
        return self._lines[row].lstrip(BLANK)[:2] in ("", "//")

    def _place(self, statement: Statement, outer: str, inner: str) -> None:
        row, column = statement.position
        line = self._lines[row]
        if column == indent_of(line):
            self.wanted[row] = inner
            if isinstance(statement, Label):
                self.wanted[row], self._inside[row] = outer, inner
        if isinstance(statement, Op) and not (statement.regions or statement.form.breaks or "\n" in statement.trailer):
            return
        old = _indent(line)
        new = self.wanted.get(row, old)
        for region in statement.regions if isinstance(statement, Op) else ():
            self._shift(range(row + 1, region.open_at[0] + 1), old, new)
            row = self._place_region(region, statement, new)
        self._shift(range(row + 1, statement.end[0] + 1), old, new)

    def _place_region(self, region: Region, op: Statement, outer: str) -> int:
        """Returns the line of its `}`."""
        if not region.close:
            return region.end[0]
        first, (last, column) = region.open_at[0], region.close.position
        leads = last > first and column == indent_of(self._lines[last])
        # `linalg.reduce` and its like hang the region from a later line of the header.
        if leads and first > op.line and column == indent_of(self._lines[first]):
            outer = self.wanted.get(first, outer)
        if leads:
            self.wanted[last], self._inside[last] = outer, outer + self._unit
        self._regions.append((region, outer, outer + self._unit))
        return last

    def _shift(self, rows: range, old: str, new: str) -> None:
        for row in rows:
            if not self._is_comment_or_blank(row):
                self.wanted[row] = new + _indent(self._lines[row])[len(old) :]

    def _place_comments(self, rows: range) -> None:
        below: int | None = None
        for row in reversed(rows):
            if row in self.wanted:
                below = row
            elif below is not None and self._lines[row].lstrip(BLANK).startswith("//"):
                own = _indent(self._lines[row])
                if own == _indent(self._lines[below]):
                    self.wanted[row] = self.wanted[below]
                elif own:
                    self.wanted[row] = self._inside.get(below, self.wanted[below])
