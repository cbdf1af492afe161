"""Brings frames up to date: at first op by op, and after an edit only while facts change."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop
from itertools import chain
from time import perf_counter

from ...dialects import flow
from ...dialects.dialect import Control
from ...ir.functions import exits
from ...ir.nodes import Block, Op, Region, Statement, Value
from .expressions import Dim
from .facts import NOTHING, Fact, choose, conform, declared, join_all, own_fact, with_symbols
from .frames import Frame, home_of
from .jumps import Jumps, gather
from .plans import Outcome, Plan, Remark, plan_of
from .store import Store

_ROUNDS = 6
"""If a loop has not come to rest after so many, nothing is assumed of what it carries."""
_SWEEPS = 24
"""The same for all the loops of a body with jumps, which come to rest one after another."""
_MOST_OUTCOMES = 20_000


class Solver:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._outcomes: dict[tuple[object, ...], Outcome] = {}
        self._deadline = 0.0

    def run(self, deadline: float) -> bool:
        """True once no frame has work left."""
        self._deadline = deadline
        while waiting := next(filter(None, reversed(self._store.pending)), None):
            frame = next(reversed(waiting))
            if not frame.is_swept:
                frame.sweep = frame.sweep or self._sweep(frame)
                next(frame.sweep, None)
            elif frame.bound is not frame.region.arguments:
                self._bind_arguments(frame)
            elif frame.dirty:
                self._revisit(frame)
            else:
                self._settle(frame)
            if perf_counter() > deadline:
                return not any(self._store.pending)
        return True

    def _sweep(self, frame: Frame) -> Iterator[None]:
        jumps = Jumps(frame)
        for _ in range(_SWEEPS):
            yield from self._walk(frame, jumps)
            if jumps.end_round():
                break
            self._store.clear(frame)
        else:
            yield from self._walk(frame, None)
        frame.sweep, frame.is_swept = None, True

    def _walk(self, frame: Frame, jumps: Jumps | None) -> Iterator[None]:
        """Yields when time is up, and when an op waits for a deeper frame. Edits may come at either."""
        self._bind_arguments(frame)
        stack: list[tuple[Op | None, Iterator[Statement]]] = [(None, iter(frame.region.items.copy()))]
        idle, read, calls = 0, frame.__getitem__, dict[tuple[object, ...], Op]()
        while stack:
            for op in stack[-1][1]:
                if type(op) is not Op:
                    if jumps and type(op) is Block and op.alive and op is not op.parent.items[0]:
                        frame.update(jumps.arrive(op).items())
                    continue
                plan: Plan | None = op.form.cache.get(Plan)
                if plan and plan.is_idle and (idle := idle + 1) & 255:
                    continue
                plan = plan or plan_of(op)
                if perf_counter() > self._deadline:
                    yield
                if plan.is_idle or not op.alive:
                    continue
                if plan.is_plain:
                    self._apply(frame, op, plan, (plan, *map(read, flow.data_operands(op))))
                    continue
                frame.has_jumps |= plan.jumps
                if jumps and plan.control is Control.MERGE:
                    frame.update(jumps.arrive(op).items())
                    continue
                if jumps and plan.jumps and plan.control is not Control.SWITCH:
                    jumps.leave(op)
                if plan.walks:
                    self._bind_regions(frame, op, plan)
                    stack.append((op, chain(*[region.items.copy() for region in op.regions])))
                    break
                key = (plan, op.parent, *map(read, op.operands))
                if (twin := calls.get(key)) and self._repeat(frame, op, twin):
                    continue
                while op.alive and not self._evaluate(frame, op, plan):
                    yield
                if not op.regions and all(type.is_closed for type in plan.results):
                    calls[key] = op
            else:
                done = stack.pop()[0]
                while done and not self._evaluate(frame, done, plan_of(done)):
                    yield

    def _repeat(self, frame: Frame, op: Op, twin: Op) -> bool:
        """A static model calls a few small functions thousands of times. False if an edit has touched `twin`."""
        if twin in frame.dirty or twin not in frame.entered:
            return False
        for inner in frame.held.get(twin, ()):
            self._store.hold(frame, op, inner)
        frame.entered[op] = frame.entered[twin]
        self._store.note(frame, op, frame.remarks.get(twin))
        return True

    def _revisit(self, frame: Frame) -> None:
        if len(frame.queue) != len(frame.dirty):
            frame.queue = sorted((op.position, id(op), op) for op in frame.dirty)
        op = heappop(frame.queue)[2]
        frame.dirty.remove(op)
        if (plan := plan_of(op)).jumps:
            self._store.restart(frame)
            return
        if plan.walks:
            self._bind_regions(frame, op, plan)
        if not self._evaluate(frame, op, plan):
            self._store.mark(frame, op)
        elif not op.results:  # It may be a terminator.
            if op.parent is not frame.region and op.parent.op:
                self._store.mark(frame, op.parent.op)
            frame.results_are_stale |= op in frame.exits

    def _settle(self, frame: Frame) -> None:
        store = self._store
        del store.pending[frame.depth][frame]
        last, demands = exits(frame.region), frame.certain_demands() if frame.demands_are_stale else frame.demands
        if not frame.is_new and (frame.results_are_stale or last != frame.exits or demands != frame.demands):
            store.mark_holders(frame)
            store.calls_changed |= demands != frame.demands
        frame.exits, frame.demands = last, demands
        frame.is_new = frame.results_are_stale = frame.demands_are_stale = False

    def _assign(self, frame: Frame, value: Value, fact: Fact) -> None:
        # What a frame holds nothing for, nothing has read.
        is_news = frame.is_swept and frame.get(value, fact) != fact
        frame[value] = fact
        for user in value.users if is_news else ():
            if user.parent is frame.region or home_of(user.parent) is frame.region:
                self._store.mark(frame, user)
            else:
                self._store.mark_everywhere(user)

    def _assign_all(self, frame: Frame, values: Sequence[Value], facts: Mapping[Value, Fact]) -> None:
        for value in values:
            if value in facts or value in frame:
                self._assign(frame, value, facts.get(value) or own_fact(value, frame.depth))

    def _bind_arguments(self, frame: Frame) -> None:
        frame.bound = frame.region.arguments
        given = {
            value: with_symbols(conform(fact, declared(value.type)), value, frame.depth)
            for value, fact in zip(frame.bound, frame.arguments, strict=False)
            if fact != NOTHING and not declared(value.type).is_closed
        }
        self._assign_all(frame, _parameters(frame, frame.region), given)
        frame.results_are_stale = True

    def _bind_regions(self, frame: Frame, op: Op, plan: Plan) -> None:
        arriving: dict[Value, list[Fact]] = {}
        for transfer in (plan.control and flow.transfers(op)) or ():
            if transfer.op is op and transfer.targets and transfer.targets[0].region.op is op:
                gather(arriving, transfer, frame)
        given = join_all(arriving, frame.depth, frame.depth)
        for region in op.regions:
            self._assign_all(frame, _parameters(frame, region), given)

    def _apply(self, frame: Frame, op: Op, plan: Plan, key: tuple[object, ...]) -> None:
        if (outcome := self._outcomes.get(key)) is None:
            if len(self._outcomes) > _MOST_OUTCOMES:
                self._outcomes.clear()
            outcome = self._outcomes[key] = plan.apply(key[1:])  # type: ignore[arg-type]
        for value, fact in zip(op.results, outcome.facts):  # noqa: B905  (`strict` is slow)
            if outcome.is_open:
                fact = with_symbols(fact, value, frame.depth)
            if frame.is_swept:
                self._assign(frame, value, fact)
            else:
                frame[value] = fact
        if outcome.remark or op in frame.remarks:
            self._store.note(frame, op, outcome.remark)

    def _evaluate(self, frame: Frame, op: Op, plan: Plan) -> bool:
        """Gives an op's results their facts. False if it must wait for a deeper frame."""
        if plan.rule and not plan.is_idle:
            self._apply(frame, op, plan, (plan, *[frame.seen(value, op) for value in flow.data_operands(op)]))
            self._assign_all(frame, op.results[len(plan.results) :], {})
            return True
        found = flow.transfers(op) if plan.control else None
        transfers, inner = [each for each in found or () if each.targets], dict[Region, Frame]()
        if plan.control and not plan.walks and not plan.jumps:
            regions = flow.bodies(op)
            if regions is None or found is None or not self._store.may_enter(frame, op, regions):
                regions, transfers = [], []
            if not self._enter(frame, op, plan, regions, transfers, inner):
                return False
            demands = frozenset().union(*[each.demands for each in inner.values() if plan.control is Control.CALL])
            self._store.note(frame, op, Remark(demands=demands) if demands else None)
        arriving: dict[Value, list[Fact]] = {}
        for transfer in transfers:
            if transfer.targets[0].op is op:
                gather(arriving, transfer, frame if transfer.op is op else inner.get(transfer.op.parent, frame))
        if (condition := _condition(frame, op, plan)) is not None:
            arriving = {value: choose(condition, *facts) for value, facts in arriving.items()}
        self._assign_all(frame, op.results, join_all(arriving, frame.depth, frame.depth))
        return True

    def _enter(
        self,
        frame: Frame,
        op: Op,
        plan: Plan,
        regions: list[Region],
        transfers: list[flow.Transfer],
        inner: dict[Region, Frame],
    ) -> bool:
        """Fills `inner` with a frame for each body that the op runs. False if one has work left."""
        store, needed = self._store, set[Frame]()
        inward: dict[Region, list[flow.Transfer]] = {region: [] for region in regions}
        for transfer in transfers:
            if (target := transfer.targets[0]).op is not op:
                inward[target.region].append(transfer)
        arriving: dict[Region, dict[Value, list[Fact]]] = {region: {} for region in regions}
        for round in range(_ROUNDS + 1 if plan.is_loop else 1):
            before = dict(inner)
            for region, entering in inward.items():
                for transfer in entering if round < _ROUNDS else ():
                    if source := frame if transfer.op is op else inner.get(transfer.op.parent):
                        gather(arriving[region], transfer, source)
                given = join_all(arriving[region], frame.depth, frame.depth + 1) if round < _ROUNDS else {}
                arguments = tuple([given.get(value, NOTHING) for value in region.arguments])
                inner[region] = body = store.frame(region, arguments, frame.depth + 1, frame if op.regions else None)
                store.hold(frame, op, body)
                needed.add(body)
                if plan.is_loop and not store.is_settled(body):
                    return False
            if inner == before:
                break
        if not all(map(store.is_settled, needed)):
            return False
        store.keep(frame, op, needed)
        store.calls_changed |= frame.is_swept and frame.entered.get(op) != list(inner.values())
        frame.entered[op] = list(inner.values())
        return True


def _condition(frame: Frame, op: Op, plan: Plan) -> Dim | None:
    """That of a branch with two bodies, each with one way out."""
    test = op.operands[0] if plan.control is Control.BRANCH and op.operands else None
    if not test or declared(test.type).bits != 1 or len(contents := frame.seen(test, op).contents or ()) != 1:
        return None
    ways_out = [[len(last.operands) for last in exits(body)] for body in flow.bodies(op) or ()]
    return contents[0] if ways_out == [[len(plan.results)]] * 2 else None


def _parameters(frame: Frame, region: Region) -> Sequence[Value]:
    """The entry block's arguments, and those that were so until an op was put above their label."""
    is_plain = region.labels and not frame.has_jumps
    return [*region.parameters, *region.labels[0].arguments] if is_plain else region.arguments
