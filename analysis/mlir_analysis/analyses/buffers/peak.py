"""The most bytes that a function's own buffers take at one time. A view counts for nothing.

The ops are gone through in the order of the text. Where a run has a choice the larger side counts, and a buffer
that is freed under a condition counts until the last op that may free it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...definitions.control_flow import Control
from ...definitions.memory import ALLOCATION_SCOPE
from ...definitions.traits import RETURN_LIKE
from ...incremental.tasks import Task
from ...ir import flow
from ...ir.blocks import graph_of
from ...ir.functions import function_of
from ...ir.memory import freed_operands, mentioned_memory
from ...ir.nodes import Op, Region, Value, position_of
from ..aliases.variables import Identity, Variable
from .aliases import Buffers
from .frees import callee_of, surely_freed
from .origins import HEAP, STACK

_DEEPEST_REPEAT = 4
"""Loops within so many others are gone through only once."""


class Held(NamedTuple):
    """A live buffer. A loop may hold two that are equal, so they are told apart by `id`."""

    origin: Variable
    value: Value
    """The allocation, or the result of the call that returns it."""
    bytes: int | None


class Peak(NamedTuple):
    """Where a function holds most."""

    bytes: int = 0
    """Of the buffers whose size is known."""
    at: Op | None = None
    buffers: tuple[Held, ...] = ()
    """The largest first. Those of a callee are among them."""
    unsized: tuple[Value, ...] = ()
    """The allocations whose size is not known, wherever they are. With any, `bytes` is too low."""
    growing: tuple[Value, ...] = ()
    """Those that a loop makes anew in each round, and keeps. Two rounds are counted."""
    ends_at_last_use: bool = False
    """The function frees nothing yet, so each heap buffer is counted up to its last use."""


class Peaks:
    """Answers for the functions of one chunk, until it is edited."""

    def __init__(self, buffers: Buffers, size: Callable[[Value], int | None]) -> None:
        self.buffers, self.size = buffers, size
        self._found: dict[Op, Peak] = {}

    def of(self, function: Op) -> Task[Peak]:
        """A recursive call counts for nothing."""
        if function not in self._found:
            self._found[function] = Peak()
            self._found[function] = yield _Walk(self, function).run()
        return self._found[function]


class _Walk:
    """Goes through one function, and logs each buffer that comes or goes. The log up to the peak gives its buffers."""

    def __init__(self, peaks: Peaks, function: Op) -> None:
        self._peaks, self._buffers, self._function = peaks, peaks.buffers, function
        self._live: dict[Variable, list[Held]] = {}
        self._total = 0
        self._log: list[tuple[Held, bool]] = []
        self._best: tuple[int, int, Op | None, tuple[Held, ...]] = -1, 0, None, ()
        """The bytes, the length of the log, the op, and what its callee holds."""
        self._ends: dict[Op, list[Variable]] = {}
        """The buffers that are surely gone after each op."""
        self._has_end: set[Variable] = set()
        self._unsized: dict[Value, None] = {}
        self._growing: dict[Value, None] = {}
        self._frees = False
        self._has_heap = False

    def run(self) -> Task[Peak]:
        body = self._function.regions[0]
        for count, op in enumerate(body.walk_ops()):
            if mentioned_memory(op.form) and freed_operands(op) and not self._gives_handle(op):
                self._frees = True
                break
            if not count % 512:
                yield None
        yield self._region(body, 0)
        bytes, length, at, inner = self._best
        held: dict[int, Held] = {}
        for each, comes in self._log[:length]:
            if comes:
                held[id(each)] = each
            else:
                del held[id(each)]
        largest = sorted((*held.values(), *inner), key=lambda each: (-(each.bytes or 0), position_of(each.value.owner)))
        estimated = self._has_heap and not self._frees
        return Peak(max(bytes, 0), at, tuple(largest), tuple(self._unsized), tuple(self._growing), estimated)

    def _region(self, region: Region, loops: int) -> Task[None]:
        for count, op in enumerate(region.items):
            if not count % 64:
                yield None
            if not isinstance(op, Op):
                continue
            if op.regions:
                yield self._regions_of(op, loops)
            elif op.form.references and (callee := callee_of(op)):
                self._call(op, (yield self._peaks.of(callee)))
            for result in op.results:
                if (seed := self._buffers.seed(result)) and seed[0].identity is Identity.LOCAL:
                    self._allocate(seed[0], result, op)
            # With several blocks the text is not the order of a run, and only a buffer's last free counts.
            for number in surely_freed(op, self._buffers) if freed_operands(op) and not region.labels[1:] else ():
                self._free_one(op.operands[number])
            for origin in self._ends.get(op, ()):
                for each in self._live.get(origin, [])[:]:
                    self._change(each, comes=False)

    def _regions_of(self, op: Op, loops: int) -> Task[None]:
        how = flow.flow_of(op)
        control = how.control if how else None
        if control is Control.BRANCH:
            heaviest: tuple[int, list[tuple[Held, bool]]] = (self._total, []) if len(op.regions) < 2 else (-1, [])
            for region in op.regions:
                start = len(self._log)
                yield self._region(region, loops)
                changes = self._changes_since(start)
                heaviest = max(heaviest, (self._total, changes), key=lambda each: each[0])
                for each, comes in changes:
                    self._change(each, not comes)
            for each, comes in heaviest[1]:
                self._change(each, comes)
            return
        is_loop = control in (Control.FOR, Control.WHILE)
        for _ in range(2 if is_loop and loops < _DEEPEST_REPEAT else 1):
            start = len(self._log)
            for region in op.regions:
                yield self._region(region, loops + is_loop)
            for each, comes in self._changes_since(start):
                if comes and each.origin.family == STACK and op.form.definition.has(ALLOCATION_SCOPE):
                    self._change(each, comes=False)
            changes = self._changes_since(start)
            if not (kept := [each for each, comes in changes if comes]):
                return
        if is_loop and loops < _DEEPEST_REPEAT and 2 * len(kept) > len(changes):
            self._growing.update(dict.fromkeys(each.value for each in kept))

    def _changes_since(self, start: int) -> list[tuple[Held, bool]]:
        """What has come and stayed, or has gone."""
        net: dict[int, tuple[Held, bool]] = {}
        for each, comes in self._log[start:]:
            if net.pop(id(each), None) is None:
                net[id(each)] = each, comes
        return list(net.values())

    def _call(self, call: Op, inner: Peak) -> None:
        self._unsized.update(dict.fromkeys(inner.unsized))
        self._growing.update(dict.fromkeys(inner.growing))
        if inner.at:
            self._consider(call, inner.bytes, inner.buffers)
        for result in call.results:
            made = (each for each in self._buffers.terms(result) if isinstance(each, Variable))
            fresh = [
                each for each in made if isinstance(each.key, Value) and function_of(each.key) is not self._function
            ]
            if fresh:
                self._allocate(min(fresh, key=str), result, call)

    def _allocate(self, origin: Variable, value: Value, op: Op) -> None:
        bytes = self._peaks.size(value)
        if bytes is None:
            self._unsized[value] = None
        self._has_heap |= origin.family == HEAP
        if origin not in self._has_end:
            self._has_end.add(origin)
            if end := self._end_of(origin, op):
                self._ends.setdefault(end, []).append(origin)
        self._change(Held(origin, value, bytes), comes=True)
        self._consider(op, 0, ())

    def _end_of(self, origin: Variable, made_by: Op) -> Op | None:
        """The op after which a buffer is gone in any run. None if it may outlast the function."""
        if origin.family == STACK:
            return None
        buffers, body = self._buffers, self._function.regions[0]
        handles = (each for each in buffers.relative_holders(origin) if each.owner.ancestor_in(body))
        uses = [(op, number) for each in handles for op in each.users for number in op.operand_numbers(each)]
        last = [op for op, number in uses if number in freed_operands(op)]
        if not last and self._frees and origin.family == HEAP:
            return None
        if any(op.parent is body and op.form.definition.has(RETURN_LIKE) for op, _ in uses):
            return None
        end = max([made_by, *(last or (op for op, _ in uses))], key=position_of)
        while end.parent.op and not made_by.ancestor_in(end.parent):
            end = end.parent.op
        return end if last else max([end, *_loop_ends(made_by, end)], key=position_of)

    def _free_one(self, handle: Value | None) -> None:
        """Of several buffers that it may be, the smallest goes, and of equal ones the oldest."""
        origins = self._buffers.terms(handle) if handle else ()
        live = [self._live[each][0] for each in origins if isinstance(each, Variable) and self._live.get(each)]
        if live:
            self._change(min(live, key=lambda each: (each.bytes or 0, position_of(each.value.owner))), comes=False)

    def _consider(self, op: Op, more: int, inner: tuple[Held, ...]) -> None:
        if self._total + more > self._best[0]:
            self._best = self._total + more, len(self._log), op, inner

    def _change(self, held: Held, comes: bool) -> None:
        live = self._live.setdefault(held.origin, [])
        live[:] = [*live, held] if comes else [each for each in live if each is not held]
        self._total += (held.bytes or 0) if comes else -(held.bytes or 0)
        self._log.append((held, comes))

    def _gives_handle(self, op: Op) -> bool:
        return any(each in self._buffers.handles for each in op.results)


def _loop_ends(made_by: Op, use: Op) -> Iterator[Op]:
    """The branches that lead back to a block between an allocation and its use, so that the use may come again."""
    region = use.parent
    if region.labels[1:] and (start := made_by.ancestor_in(region)):
        graph = graph_of(region)
        for block in graph.blocks[graph.block_of(start).number + 1 : graph.block_of(use).number + 1]:
            yield from block.branches
