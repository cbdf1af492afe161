"""Turns lines into statements and regions.

Braces alone decide where regions end as long as they balance. Where they do not, a `strict` reader
goes by indentation as well, so that the error lands on the brace at fault.
"""

import re
from collections.abc import Callable
from typing import Final

from ..lexical import BLANK, MAX_NESTING, balanced_end
from ..lexical.names import cut_all_names
from ..syntax import boundaries
from ..syntax.boundaries import Body
from ..syntax.buffer import Position
from ..syntax.forms import LONGEST_LINE, Forms
from ..syntax.lookahead import look_ahead
from ..syntax.scanner import Fault, Scanner
from ..syntax.vocabulary import Vocabulary
from .nodes import Alias, Label, Op, Region, Statement, Verbatim
from .pages import Anchor, Pages

STRAY_BRACE: Final = Fault("syntax-stray-brace", "This `}` closes nothing", 0)

_ALIAS: Final = re.compile(r"([!#][\w$.\-]*+)\s*+(=\s*+)?")
# `#loc3 = loc`, before its `("model.py":1:1)`
_LOCATION_ALIAS: Final = re.compile(r"(#[\w$.\-]++) = loc(?=\()")


class NestingError(Exception):
    """Regions nest too deep at a position."""

    def __init__(self, position: Position) -> None:
        self.position = position


class Reading:
    """The statements that a reader found in one region, and why it stopped."""

    def __init__(self, items: list[Statement], stop: Position, closed: bool, resumed: bool) -> None:
        self.items = items
        self.stop = stop
        """Where the reader stopped: at the region's `}`, or at a statement that it did not read."""
        self.closed = closed
        self.resumed = resumed
        """It stopped at a statement that was already known."""


class _OpenOp:
    """An op whose region is being read."""

    def __init__(self, op: Op, scanner: Scanner, siblings: list[Statement]) -> None:
        self.op, self.scanner, self.siblings = op, scanner, siblings


class Reader:
    """Reads the lines of one chunk, up to `end`."""

    def __init__(self, lines: list[str], end: int, forms: Forms, pages: Pages, strict: bool) -> None:
        self._lines, self._end, self._forms, self._pages, self._strict = lines, end, forms, pages, strict
        self.tidy = True
        """Whether the two ways of reading agree on all read so far."""
        self.is_known: Callable[[Position], bool] | None = None
        """Whether an old statement of the first region starts here, so that reading can stop."""
        self.fresh_until = end
        """No old statement starts above this line."""
        self.adopt: Callable[[Region, Position], tuple[Region, Position] | None] | None = None
        """Gives an old region, and where it ends, in place of a new one whose first statement is here."""
        self._unconfirmed: Statement | None = None
        self._stack: list[_OpenOp] = []
        self._depth = 0
        self._region: Region
        self._items: list[Statement]

    def read(self, base: Region, row: int, column: int) -> Reading:
        """Reads the statements of a region from a position on. It leaves `base` as it is."""
        self._region, self._items = base, []
        self._depth = sum(1 for _ in base.op.ancestors()) + 1 if base.op else 0
        lines, stack, slow = self._lines, self._stack, -1
        while True:
            row, column, first = self._next_statement(row, column)
            if self._unconfirmed and (earlier := self._take_back(row, column)):
                (row, column), first = earlier, True
                slow = row
            if not stack and self.is_known and self.is_known((row, column)):
                return Reading(self._items, (row, column), False, True)
            closed = self._ends_region(row, column, first)
            if closed is not None:
                if not stack:
                    return Reading(self._items, (row, column), closed, False)
                if closed:
                    self._region.close = self._pages.anchor(row, column)
                row, column = self._leave_region(row, column)
            elif first and row != slow:
                stop = self._end if stack else min(self._end, max(row + 1, self.fresh_until))
                reached = self._read_known_lines(row, stop)
                row, column, slow = reached, 0, reached if reached < stop else -1
            elif lines[row][column] in ("#", "!") or lines[row][column : column + 3] == "{-#":
                row, column = self._read_verbatim(row, column)
            else:
                row, column = self._read_statement(row, column)

    def anchor(self, position: Position) -> Anchor:
        """A new anchor in the chunk that is being read."""
        return self._pages.anchor(*position)

    def _next_statement(self, row: int, column: int) -> tuple[int, int, bool]:
        """Skips blanks and comments. Also says whether what it found is first on its line."""
        if column:
            if (column := boundaries.code_start(self._lines[row], column)) >= 0:
                return row, column, boundaries.indent_of(self._lines[row]) == column
            row += 1
        while row < self._end:
            if (column := boundaries.code_start(self._lines[row], 0)) >= 0:
                return row, column, True
            row += 1
        return self._end, 0, True

    def _read_known_lines(self, row: int, stop: int) -> int:
        """Reads lines whose forms have been seen before. Most of a dump goes through this loop."""
        region, items, lines = self._region, self._items, self._lines
        known = self._forms.lines(region.dialect)
        floor = region.indent if region.body is Body.OTHER and (self._strict or self.tidy) else -1
        while row < stop:
            page, limit = self._pages.at(row)
            first, start = len(items), row
            for row in range(start, min(limit, stop)):
                if len(lines[row]) > LONGEST_LINE:
                    break
                line = lines[row].lstrip(BLANK)
                if not line or (line[0] == "/" and line.startswith("//")):
                    continue
                indent = len(lines[row]) - len(line)
                line, trailer = line.rstrip(" "), ""  # MLIR prints a blank after each `torch.operator`.
                if indent <= floor or line[0] in ("}", "^") or line[-1] in ("{", ","):
                    break
                if line[-1] == ")":
                    alias = _LOCATION_ALIAS.match(line) if line[0] == "#" and not (indent or region.op) else None
                    if alias and balanced_end(line, alias.end()) == len(line):
                        items.append(Alias(page, row, 0, region, alias[1], line, None))
                        continue
                    if (cut := line.rfind(" loc(")) > 0 and balanced_end(line, cut + len(" loc")) == len(line):
                        line, trailer = line[:cut], line[cut:]
                names: list[str] = []
                key = cut_all_names(line, names)
                if not (form := known.get(key) or self._forms.learn_line(line, key, region.dialect)):
                    break
                items.append(Op(page, row, indent, region, form, names, trailer))
            else:
                row += 1
            if len(items) > first:
                page.members += items[first:]
                self._unconfirmed = items[-1]
            if row < min(limit, stop):
                break
        return row

    def _take_back(self, row: int, column: int) -> Position | None:
        """Drops the statement that was taken for a whole line, if the line below goes on with it."""
        unconfirmed = self._unconfirmed
        self._unconfirmed = None
        if not unconfirmed or row >= self._end or self._lines[row][column] == "}":
            return None
        op, text = (
            boundaries.gist(self._lines[unconfirmed.line].strip(BLANK)),
            look_ahead(self._lines, self._end, row, column),
        )
        if not boundaries.continues(op, text, column > unconfirmed.column, self._vocabulary()):
            return None
        self._items.pop()
        unconfirmed.page.members.pop()
        return unconfirmed.position

    def _ends_region(self, row: int, column: int, first: bool) -> bool | None:
        """True at the region's `}`, False where it ends without one, and None where it goes on."""
        region = self._region
        if row >= self._end:
            return False
        if not region.open:
            return None
        line = self._lines[row]
        if line[column] == "}":
            loose: bool | None = True
            strict = boundaries.closes(line, column, region.indent, first, region.open.line == row)
        else:
            loose = None
            strict = False if first and boundaries.is_outdented(line, column, region.indent, region.body) else None
        if strict is not loose:
            self.tidy = False
        return strict if self._strict else loose

    def _vocabulary(self) -> Vocabulary:
        return self._forms.vocabulary(self._region.dialect)

    def _scanner(self, row: int, column: int) -> Scanner:
        return Scanner(self._lines, self._end, row, column, self._vocabulary(), self._strict)

    def _scan(self, scanner: Scanner) -> bool:
        at_region = scanner.scan()
        self.tidy &= scanner.tidy
        return at_region

    def _add(self, statement: Statement) -> None:
        self._items.append(statement)
        statement.page.members.append(statement)

    def _read_verbatim(self, row: int, column: int) -> Position:
        lines, page = self._lines, self._pages.at(row)[0]
        if lines[row][column] == "{":
            last, stop = row, lines[row].find("#-}", column)
            while stop < 0 and last + 1 < self._end:
                last += 1
                stop = lines[last].find("#-}")
            fault = Fault("syntax-bracket", "This `{-#` is never closed") if stop < 0 else None
            stop = len(lines[last]) if fault else stop + 3
            text = "\n".join([*lines[row:last], lines[last][:stop]])[column:]
            self._add(Verbatim(page, row, column, self._region, "{-#", text, fault))
            return last, stop
        scanner = self._scanner(row, column)
        self._scan(scanner)
        text, fault = scanner.text()
        head = _ALIAS.match(text)
        assert head
        if len(head[1]) > 1 and head[2]:
            fault = fault or (Fault("syntax-alias", "Expected the alias's value") if head.end() == len(text) else None)
            self._add(Alias(page, row, column, self._region, head[1], text, fault))
        else:
            fault = Fault("syntax-alias", "Expected a definition, such as `#name = value`")
            self._add(Verbatim(page, row, column, self._region, head[1], text, fault))
        return scanner.row, scanner.column

    def _read_statement(self, row: int, column: int) -> Position:
        region, page, char = self._region, self._pages.at(row)[0], self._lines[row][column]
        if char == "}":
            self._add(Verbatim(page, row, column, region, "}", "}", STRAY_BRACE))
            return row, column + 1
        scanner = self._scanner(row, column)
        if self._scan(scanner):
            self._add(op := Op(page, row, column, region, self._forms.empty, [], ""))
            return self._enter_regions(op, scanner)
        scanned = scanner.finish()
        form = self._forms.get(scanned.segments, region.dialect, scanned.fault)
        if form.is_label:
            self._add(Label(page, row, column, region, form, scanned.names, scanned.trailer))
        else:
            self._add(Op(page, row, column, region, form, scanned.names, scanned.trailer))
        return scanner.row, scanner.column

    def _enter_regions(self, op: Op, scanner: Scanner) -> Position:
        """Goes into the region at which the scanner stopped, or past it if it can be adopted."""
        dialect = self._forms.dialect_within(scanner.header, op.parent.dialect)
        op.regions = regions = op.regions if isinstance(op.regions, list) else []
        while True:
            inside = scanner.row, scanner.column
            if self._depth + len(self._stack) >= MAX_NESTING:
                raise NestingError(inside)
            opening = self._pages.anchor(scanner.row, scanner.column)
            region = Region(op, opening, scanner.indent, dialect, boundaries.body_of(scanner.header))
            adopted = self.adopt(region, self._next_statement(*inside)[:2]) if self.adopt else None
            regions.append(adopted[0] if adopted else region)
            if not adopted:
                self._stack.append(_OpenOp(op, scanner, self._items))
                self._region, self._items = region, region.items
                return inside
            if done := self._scan_on(op, scanner, adopted[1]):
                return done

    def _leave_region(self, row: int, column: int) -> Position:
        self._region.find_labels()
        outer = self._stack.pop()
        op, scanner = outer.op, outer.scanner
        self._region, self._items = op.parent, outer.siblings
        return self._scan_on(op, scanner, (row, column)) or self._enter_regions(op, scanner)

    def _scan_on(self, op: Op, scanner: Scanner, stop: Position) -> Position | None:
        """Goes on after a region. Returns where the op ends, or None at its next region."""
        if op.regions[-1].close:
            scanner.resume(stop[0], stop[1])
            if self._scan(scanner):
                return None
            stop = scanner.row, scanner.column
        else:
            scanner.abandon_region()
        scanned = scanner.finish()
        op.names, op.trailer = scanned.names, scanned.trailer
        op.form = self._forms.get(scanned.segments, op.parent.dialect, scanned.fault)
        return stop
