"""Which writes may reach which reads, for slices. It holds until the next edit."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ..definitions.control_flow import Control
from ..definitions.memory import OVERWRITES, Memory
from ..definitions.resources import PRUNED_GRAPH
from ..ir import flow
from ..ir.chunk import Chunk
from ..ir.functions import enclosing_function, is_function
from ..ir.memory import operand_effects, passes_on, referred_memory
from ..ir.nodes import Op, Value, position_of
from .aliases import Aliases
from .buffers import Buffers
from .buffers.parts import extent_of


class _Accesses(NamedTuple):
    """The ops that may touch one handle's memory, each list in the order of the text."""

    reads: list[Op]
    writes: list[Op]
    overwrites: list[Op]
    """Those that surely replace all of it."""


class MemoryOrder:
    """An op of which nothing is known may both read and write what it is given."""

    def __init__(self, chunk: Chunk) -> None:
        self._chunk = chunk
        self._by_handle: dict[Value, _Accesses] = {}

    def writes_before(self, read: Op) -> Iterator[Op]:
        """The ops whose writes an op may see, the nearest first."""
        for handle in _handles(read, "read"):
            accesses = self._accesses(handle)
            yield from (each for each in _nearest(accesses.writes, read, -1) if _reaches(each, read, accesses))

    def reads_after(self, write: Op) -> Iterator[Op]:
        """The ops that may see what an op writes, the nearest first."""
        for handle in _handles(write, "write"):
            accesses = self._accesses(handle)
            yield from (each for each in _nearest(accesses.reads, write, 1) if _reaches(write, each, accesses))

    def _accesses(self, handle: Value) -> _Accesses:
        if handle not in self._by_handle:
            others, covering = self._aliases(handle)
            users = sorted({user for each in others for user in each.users}, key=position_of)
            writes = [op for op in users if not others.isdisjoint(_handles(op, "write"))]
            self._by_handle[handle] = _Accesses(
                [op for op in users if not others.isdisjoint(_handles(op, "read"))],
                writes,
                [op for op in writes if op.form.definition.has(OVERWRITES) and covering & {*_handles(op, "write")}],
            )
        return self._by_handle[handle]

    def _aliases(self, handle: Value) -> tuple[set[Value], set[Value]]:
        """The handles that may share memory with one, and those that surely cover all of it."""
        if referred_memory(handle) is Memory.RESOURCE:
            aliases = self._chunk.solved(Aliases)
            others = aliases.handles_of(handle)
            return {handle, *others}, {handle, *(aliases.must_alias(handle, others) if others else ())}
        buffers = self._chunk.solved(Buffers)
        others, base = buffers.handles_of(handle), extent_of(handle, buffers).base
        extents = ((each, extent_of(each, buffers)) for each in others)
        whole = (each for each, extent in extents if extent.is_whole and extent.base == base)
        return {handle, *others, *buffers.sharers(handle)}, {handle, *whole}


def _handles(op: Op, kind: str) -> list[Value]:
    """The operands whose memory an op may read, or may write."""
    found = []
    for number, (operand, effects) in enumerate(zip(op.operands, operand_effects(op.form), strict=True)):
        if not operand or not referred_memory(operand) or passes_on(op, number):
            continue
        is_unknown = effects is None and op.form.definition.declaration.effects != ()
        if is_unknown or (effects and kind in effects and not (kind == "read" and _ignores_old_value(op, number))):
            found.append(operand)
    return found


def _ignores_old_value(op: Op, number: int) -> bool:
    """Whether an op's body is given an element of each operand, and leaves this one unused."""
    arguments = op.regions[0].arguments if len(op.regions) == 1 else ()
    is_updated = "write" in (operand_effects(op.form)[number] or ())
    return is_updated and len(arguments) == len(op.operands) > 1 and not arguments[number].users


def _nearest(ops: list[Op], start: Op, direction: int) -> list[Op]:
    at = bisect_left(ops, position_of(start), key=position_of)
    above, below = ops[:at][::-1], ops[at:]
    return [each for each in (above + below if direction < 0 else below + above) if each is not start]


def _reaches(write: Op, read: Op, accesses: _Accesses) -> bool:
    """False only where the read surely comes first, or where all that was written is surely replaced in between."""
    if enclosing_function(write) is not enclosing_function(read):
        return True
    around = [op for op in read.ancestors() if not is_function(op)]
    if _is_in_graph(read) or any(each.parent.labels[1:] for each in (read, *around)):
        return True
    shared = [op for op in around if any(write.ancestor_in(region) for region in op.regions)]
    overwrite = _last_overwrite(read, accesses.overwrites)
    is_exclusive = bool(shared) and _control(shared[0]) is Control.BRANCH and not _share_region(write, read, shared[0])
    if position_of(write) < position_of(read) and not is_exclusive:
        return not overwrite or position_of(overwrite) <= position_of(write)
    # It takes another round of an op around both.
    loop = next((op for op in shared if _control(op) not in (Control.BRANCH, Control.INLINE)), None)
    return loop is not None and not (overwrite and loop in overwrite.ancestors())


def _last_overwrite(read: Op, overwrites: list[Op]) -> Op | None:
    """The nearest one that every run passes on its way to a read."""
    above = overwrites[: bisect_left(overwrites, position_of(read), key=position_of)]
    return next((op for op in reversed(above) if read.ancestor_in(op.parent) and not _is_in_graph(op)), None)


def _is_in_graph(op: Op) -> bool:
    return any(each.form.definition.is_read_with(PRUNED_GRAPH) for each in op.ancestors())


def _share_region(first: Op, second: Op, around: Op) -> bool:
    return any(first.ancestor_in(region) and second.ancestor_in(region) for region in around.regions)


def _control(op: Op) -> Control | None:
    how = flow.flow_of(op)
    return how.control if how else None
