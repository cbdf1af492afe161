"""A function may have many frames. Its view is the one that the editor shows."""

from collections import deque
from collections.abc import Generator, Iterator
from typing import NamedTuple

from ...ir.chunk import Chunk
from ...ir.functions import body_of, enclosing_function, functions_in, is_public, symbol_name
from ...ir.nodes import Op, Region, Value
from ...ir.symbols import resolve
from . import entry
from .facts import NOTHING, Fact, join_all
from .frames import Frame, home_of
from .plans import plan_of
from .store import Store

_REFINEMENTS = 2


class View(NamedTuple):
    frame: Frame
    callers: list[Op]
    """Whose terms it is in. None of them for an entry function."""


class Views:
    def __init__(self, chunk: Chunk, store: Store) -> None:
        self._chunk, self._store = chunk, store
        self._held: set[Frame] = set()
        self.by_body: dict[Region, View] = {}
        self.given: dict[Value, Fact] = {}
        """Facts to assume of entry functions' arguments."""

    def frame_of(self, region: Region) -> Frame | None:
        """None for a body that is nested too deep, or whose op is broken."""
        loops, home = [], home_of(region)
        while home.op and plan_of(home.op).is_loop:
            loops.append((home.op, home))
            home = home_of(home.op.parent)
        frame = view.frame if (view := self.by_body.get(home)) else None
        for loop, body in reversed(loops):
            frame = frame and next((each for each in frame.entered.get(loop, ()) if each.region is body), None)
        return frame

    def frames(self) -> Iterator[Frame]:
        """Each view, and the last frames of its loops."""
        pending = [view.frame for view in self.by_body.values()]
        while pending:
            yield (frame := pending.pop())
            pending += [each for inner in frame.entered.values() for each in inner if each.outer]

    def refresh(self) -> Iterator[None]:
        """Callers first. Every frame must be brought up to date at each yield."""
        needed: set[Frame] = set()
        top = self._chunk.body
        self.by_body = {top: View(self._frame(top, (), 1, needed), [])}
        yield
        callers: dict[Region, list[Op]] = {}
        waits_for: dict[Region, int] = {}
        callees: dict[Region, list[Region]] = {}
        for function in functions_in(top):
            if body := body_of(function):
                callers[body] = [] if is_public(function) else self._users(function)
                samples = {op.parent: op for op in callers[body]}.values()
                around = {outer.regions[0] for op in samples if (outer := enclosing_function(op))}
                waits_for[body] = len(around)
                for each in around:
                    callees.setdefault(each, []).append(body)
            yield
        ready = deque(body for body, count in waits_for.items() if not count)
        for circular in [*callers, None]:
            while ready:
                if (body := ready.popleft()) in self.by_body:
                    continue
                self.by_body[body] = self._called(body, callers[body], needed) or (yield from self._entry(body, needed))
                yield
                for callee in callees.get(body, ()):
                    waits_for[callee] -= 1
                    ready += [callee] * (not waits_for[callee])
            ready += [circular] if circular else []
        for frame in self._held - needed:
            self._store.release(frame, None)
        self._held, self._store.remarks_changed = needed, True

    def _users(self, function: Op) -> list[Op]:
        """Ops of one form in one region mean the same by a name, so it is looked up once for them all."""
        users = self._chunk.symbols.mentioning(symbol_name(function))
        samples = {(op.form, op.parent): op for op in users}
        real = {key for key, op in samples.items() if any(resolve(each, op) is function for each in op.form.references)}
        return [op for op in users if (op.form, op.parent) in real]

    def _frame(self, body: Region, arguments: tuple[Fact, ...], depth: int, needed: set[Frame]) -> Frame:
        frame = self._store.frame(body, arguments, depth)
        frame.holders.add(None)
        self._held.add(frame)
        needed.add(frame)
        return frame

    def _called(self, body: Region, callers: list[Op], needed: set[Frame]) -> View | None:
        frames: set[Frame] = set()
        homes = {region: self.frame_of(region) for region in {op.parent for op in callers}}
        for op in callers:
            outer = homes[op.parent]
            if not (entered := [each for each in (outer.entered.get(op, ()) if outer else ()) if each.region is body]):
                return None
            frames.update(entered)
        if not frames:
            return None
        depth, arguments = min(frame.depth for frame in frames), next(iter(frames)).arguments
        if len(frames) > 1:
            arriving = {
                value: [frame.arguments[number] if frame.arguments else NOTHING for frame in frames]
                for number, value in enumerate(body.arguments)
            }
            arguments = tuple(join_all(arriving, depth - 1, depth).values())
        return View(self._frame(body, arguments, depth, needed), callers)

    def _entry(self, body: Region, needed: set[Frame]) -> Generator[None, None, View]:
        """Solved again whenever its ops demand something of its arguments, with that taken as given."""
        frame = self._frame(body, entry.arguments(body, self.given), 1, needed)
        for _ in range(_REFINEMENTS):
            yield
            frame = self._frame(body, entry.refined(frame.arguments, frame.demands), 1, needed)
        return View(frame, [])
