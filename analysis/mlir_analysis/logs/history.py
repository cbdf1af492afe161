"""Follows an op through a log: the pass that made it, those that changed it, and the one that removed it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..syntax.buffer import Position
from .dumps import Dump, Part
from .passes import Pass, Step, Unpaired
from .patterns import NAME


class Sighting(NamedTuple):
    """An op in one dump."""

    part: Part
    line: int
    """Its first, as an index into the part's patterns."""

    @property
    def name(self) -> str:
        """The op's full name."""
        return self.part.op_name(self.part.patterns[self.line])

    @property
    def position(self) -> Position:
        """Where the op's name is written."""
        row = self.part.own_rows()[self.line]
        text, pattern = self.part.dump.chunk.lines[row], self.part.patterns[self.line]
        after_results = text.find("=") + 1 if pattern.results else 0
        return row, len(text) - len(text[after_results:].lstrip())


class Fate(Enum):
    """What happened to an op."""

    CHANGED = auto()
    MADE = auto()
    REMOVED = auto()
    UNKNOWN = auto()
    """It has no partner on the other side of a pass, but one of the ops there could be it."""


class Event(NamedTuple):
    """What one pass did to an op."""

    fate: Fate
    by: Pass | None
    """None where the log does not name the pass."""
    old: Sighting | None
    new: Sighting | None
    relatives: Sequence[Sighting] = ()
    """By their locations: the ops that a removed op was lowered into, or that a new one was made from."""
    sharers: int = 0
    """How many other ops the pass removed at the same location. The relatives may be theirs."""


def sighting_at(dump: Dump, row: int) -> Sighting | None:
    """The op that begins on a row."""
    if not dump.top or row not in dump.top.rows:
        return None
    part = dump.top.holding(row)
    line = bisect_left(rows := part.own_rows(), row)
    return Sighting(part, line) if rows[line : line + 1] == [row] and part.patterns[line].op else None


def follow(op: Sighting, forward: bool) -> Iterator[Event | Step]:
    """What happens to an op from here on, or else what happened up to here, the nearest first.

    It also yields each step whose `pairs` it is about to need, so that a caller can pause, give up, or have them worked
    out elsewhere.
    """
    while step := op.part.went_by if forward else op.part.came_by:
        if not step.keeps_lines:
            yield step
        part, line = (step.new, step.later(op.line)) if forward else (step.old, step.earlier(op.line))
        if not part or line is None:
            for each in step.by.changes if step.by else ():
                yield each
                _ = each.pairs
            yield _end(op, step, forward)
            return
        other = Sighting(part, line)
        old, new = (op, other) if forward else (other, op)
        # A function is changed by whatever changes its body.
        if step.is_change and (op.line == 0 or (not step.keeps_lines and new.line in step.pairs.changed)):
            yield Event(Fate.CHANGED, step.by, old, new)
        op = other


def _end(op: Sighting, step: Step, forward: bool) -> Event:
    """The event at which an op comes or goes. All that the pass changed counts, since it may move ops."""
    steps = step.by.changes if step.by else [step]
    removed = [(each.old, op) for each in steps if each.old for op in each.pairs.only_old]
    added = [(each.new, op) for each in steps if each.new for op in each.pairs.only_new]
    near, far = (removed, added) if forward else (added, removed)
    own = next(each for part, each in near if part is op.part and each.line == op.line)
    old, new = (op, None) if forward else (None, op)
    if any(each.name == own.name and not (each.location and own.location) for _, each in far):
        return Event(Fate.UNKNOWN, step.by, old, new)
    kin = [
        (part, each)
        for part, each in far
        if each.name != "^" and (_came_from(each, own) if forward else _came_from(own, each))
    ]
    sharers = sum(each.location == own.location for _, each in removed) if forward else len(kin)
    relatives = [Sighting(part, each.line) for part, each in kin]
    return Event(Fate.REMOVED if forward else Fate.MADE, step.by, old, new, relatives, sharers - 1 if kin else 0)


def _came_from(new: Unpaired, old: Unpaired) -> bool:
    """A new op keeps the old one's location, or has it within a fused one or a call site."""
    if not old.location or old.location not in new.location:
        return False
    return re.search(rf"(?:^|[\[(]|, ){re.escape(old.location)}(?:$|[\]),]| at )", new.location) is not None


class Predecessors:
    """Finds the values of one dump in the dumps before it."""

    def __init__(self, dump: Dump) -> None:
        self._parts = {row: (part, line) for part in dump.parts() for line, row in enumerate(part.own_rows())}
        self._old_rows: dict[Part, list[int]] = {}
        self._latest: tuple[int, dict[int, Position]] = -1, {}

    def of(self, at: Position) -> Position | None:
        """Where the value that is defined at a position was defined when its function was last printed."""
        row, column = at
        if self._latest[0] != row:
            self._latest = row, self._on_row(row)
        return self._latest[1].get(column)

    def _on_row(self, row: int) -> dict[int, Position]:
        if row not in self._parts:
            return {}
        part, line = self._parts[row]
        step = part.came_by
        if not step or not step.old or (old_line := step.earlier(line)) is None:
            return {}
        if step.old not in self._old_rows:
            self._old_rows[step.old] = step.old.own_rows()
        old_row = self._old_rows[step.old][old_line]
        ours, theirs = _name_columns(part, row), _name_columns(step.old, old_row)
        new, old = part.patterns[line], step.old.patterns[old_line]
        # Where results or arguments have come or gone, a place among them says nothing.
        if new.text.partition("=")[0] != old.text.partition("=")[0] and (new.results or old.results):
            return {}
        count = len(ours) if len(ours) == len(theirs) else new.results
        return {column: (old_row, was) for column, was in zip(ours[:count], theirs, strict=False)}


def _name_columns(part: Part, row: int) -> list[int]:
    return [name.start() for name in NAME.finditer(part.dump.chunk.lines[row]) if name[0][0] == "%"]
