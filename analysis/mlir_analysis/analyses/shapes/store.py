"""The live frames, who holds each, and which have work left."""

from heapq import heappush

from ...ir.nodes import Op, Region
from .facts import Fact
from .frames import Frame, home_of
from .plans import Remark

MAX_DEPTH = 24
"""Calls and loops that nest deeper give unknown results."""
_DEEPEST_RECURSION = 3
_FEW_FRAMES, _MANY_OPS = 12, 8_000
"""A function that has more frames than the first, with more ops in all than the second, gets no more."""
_MOST_LOOP_FRAMES = 128

Key = tuple[tuple[Fact, ...], int, Frame | None]


class Store:
    def __init__(self) -> None:
        self.frames: dict[Region, dict[Key, Frame]] = {}
        self.pending: list[dict[Frame, None]] = [{} for _ in range(MAX_DEPTH + 1)]
        """By depth. The deepest go first, so a frame that waits for another need only step aside."""
        self.calls_changed = True
        """What enters some function may have changed."""
        self.remarks_changed = True
        self._orphans: list[Frame] = []

    def frame(self, region: Region, arguments: tuple[Fact, ...], depth: int, outer: Frame | None = None) -> Frame:
        frames = self.frames.setdefault(region, {})
        is_full = len(frames) > _FEW_FRAMES and len(frames) * (len(region.items) + 8) > _MANY_OPS
        if is_full and depth > 1 and not outer and (arguments, depth, outer) not in frames:
            arguments = ()
        if (frame := frames.get((arguments, depth, outer))) is None:
            frame = frames[arguments, depth, outer] = Frame(region, arguments, depth, outer)
            self.restart(frame)
        return frame

    def may_enter(self, frame: Frame, op: Op, bodies: list[Region]) -> bool:
        """Nested loops multiply each other's frames, and so does a function that calls itself."""
        if any(home_of(body) is not body for body in bodies):  # The callee is no function.
            return False
        if frame.depth >= _DEEPEST_RECURSION and any(op.ancestor_in(body) for body in bodies):
            return False
        is_full = op.regions and op not in frame.held and len(self.frames.get(op.regions[0], ())) > _MOST_LOOP_FRAMES
        return frame.depth < MAX_DEPTH and not is_full

    def frames_of(self, home: Region) -> list[Frame]:
        return list(self.frames.get(home, {}).values())

    def is_settled(self, frame: Frame) -> bool:
        return frame not in self.pending[frame.depth]

    def wake(self, frame: Frame) -> None:
        if frame.is_alive:
            self.pending[frame.depth][frame] = None

    def mark(self, frame: Frame, op: Op) -> None:
        if op not in frame.dirty:
            if len(frame.queue) == len(frame.dirty):
                heappush(frame.queue, (op.position, id(op), op))
            frame.dirty.add(op)
        self.wake(frame)

    def mark_everywhere(self, op: Op) -> None:
        for frame in self.frames_of(home_of(op.parent)):
            self.mark(frame, op)

    def mark_holders(self, frame: Frame) -> None:
        for holder in frame.holders:
            if holder:
                self.mark(*holder)

    def hold(self, frame: Frame, op: Op, inner: Frame) -> None:
        frame.held.setdefault(op, set()).add(inner)
        inner.holders.add((frame, op))

    def keep(self, frame: Frame, op: Op, needed: set[Frame]) -> None:
        """Lets go of the other frames that an op has entered."""
        for inner in frame.held.pop(op, set()) - needed:
            self.release(inner, (frame, op))
        if needed:
            frame.held[op] = needed

    def release(self, frame: Frame, holder: tuple[Frame, Op] | None) -> None:
        frame.holders.discard(holder)
        if not frame.holders and frame.outer:
            self.drop(frame)
        elif not frame.holders:
            self._orphans.append(frame)

    def drop_orphans(self) -> None:
        """Only once all work is done. Until then, an op that is evaluated again may well want its frames back."""
        while self._orphans:
            if not (frame := self._orphans.pop()).holders:
                self.drop(frame)

    def note(self, frame: Frame, op: Op, remark: Remark | None) -> None:
        if (old := frame.remarks.get(op)) == remark:
            return
        if remark:
            frame.remarks[op] = remark
        else:
            del frame.remarks[op]
        self.remarks_changed = True
        frame.demands_are_stale |= bool((old and old.demands) or (remark and remark.demands))

    def forget(self, frame: Frame, op: Op) -> None:
        self.keep(frame, op, set())
        self.note(frame, op, None)
        frame.entered.pop(op, None)
        frame.dirty.discard(op)

    def clear(self, frame: Frame) -> None:
        for op in list(frame.held):
            self.keep(frame, op, set())
        for each in frame, frame.entered, frame.remarks:
            each.clear()
        frame.demands_are_stale = frame.results_are_stale = self.remarks_changed = True

    def restart(self, frame: Frame) -> None:
        self.clear(frame)
        self.calls_changed |= not frame.is_new
        frame.sweep, frame.is_swept, frame.has_jumps, frame.dirty, frame.queue = None, False, False, set(), []
        self.wake(frame)

    def drop(self, frame: Frame) -> None:
        if frame.is_alive:
            frame.is_alive, frame.sweep = False, None
            self.clear(frame)
            self.pending[frame.depth].pop(frame, None)
            frames = self.frames[frame.region]
            del frames[frame.arguments, frame.depth, frame.outer]
            if not frames:
                del self.frames[frame.region]
