"""Ops that merge, split, move or drop axes."""

from collections.abc import Sequence

from ..arithmetic import minimum, ramp
from ..expressions import Dim, product
from ..facts import Fact, Shape
from ..op_facts import MismatchError, OpFacts, axis_in, ranked, require
from . import layout


def with_rank(fact: Fact, rank: int) -> Fact:
    """With as many leading dimensions of 1 as it takes to have at least this rank."""
    shape = ranked(fact)
    return Fact((*[1] * (rank - len(shape)), *shape), fact.contents)


def flatten(fact: Fact, first: int, last: int) -> Fact:
    """The axes from `first` to `last`, both included, become one. A scalar becomes a vector."""
    shape = ranked(fact) or (1,)
    first, last = axis_in(first, len(shape)), axis_in(last, len(shape))
    require(first <= last)
    return Fact((*shape[:first], product(shape[first : last + 1]), *shape[last + 1 :]), fact.contents)


def unflatten(op: OpFacts, fact: Fact, axis: int, sizes: Sequence[Dim]) -> Fact:
    """One axis becomes several. One of their sizes may be -1, and is then whatever is left."""
    shape = ranked(fact)
    axis = axis_in(axis, len(shape))
    parts = ranked(layout.reshape_inferring(Fact((shape[axis],)), sizes))
    op.same((shape[axis], product(parts)), "The dimension and the product of its parts")
    return Fact((*shape[:axis], *parts, *shape[axis + 1 :]), fact.contents)


def swap(fact: Fact, first: int, second: int) -> Fact:
    """Two axes change places."""
    order = list(range(len(ranked(fact))))
    if not order:
        return fact
    first, second = axis_in(first, len(order)), axis_in(second, len(order))
    order[first], order[second] = second, first
    return layout.transpose(fact, order)


def move(fact: Fact, sources: Sequence[int], targets: Sequence[int]) -> Fact:
    """Some axes go to other places, and the rest keep their order."""
    rank = len(ranked(fact))
    require(len(sources) == len(targets))
    placed = {axis_in(target, rank): axis_in(source, rank) for source, target in zip(sources, targets, strict=True)}
    require(len(set(placed.values())) == len(sources))
    rest = (axis for axis in range(rank) if axis not in placed.values())
    return layout.transpose(fact, [placed[axis] if axis in placed else next(rest) for axis in range(rank)])


def reverse_axes(fact: Fact) -> Fact:
    """The last axis comes first, and so on."""
    return layout.transpose(fact, range(len(ranked(fact)))[::-1])


def insert(fact: Fact, axes: Sequence[int]) -> Fact:
    """With new dimensions of 1, at these axes of the result."""
    rank = len(ranked(fact)) + len(axes)
    places = sorted({axis_in(axis, rank) for axis in axes})
    require(len(places) == len(axes))
    for axis in places:
        fact = layout.expand(fact, axis)
    return fact


def without(shape: Shape, *axes: int) -> Shape:
    """A shape less some of its axes."""
    gone = {axis_in(axis, len(shape)) for axis in axes}
    return tuple(dim for axis, dim in enumerate(shape) if axis not in gone)


def diagonal(fact: Fact, offset: Dim, first: int, second: int) -> Fact:
    """Two axes give way to a last one, which runs along their diagonal or `offset` above it."""
    shape = ranked(fact)
    rest = without(shape, first, second)
    require(len(rest) == len(shape) - 2)
    return Fact((*rest, ramp(minimum(shape[first] - ramp(-offset), shape[second] - ramp(offset)))))


def divided(op: OpFacts, size: Dim, parts: int) -> Dim:
    """A size that the op demands to be a multiple of `parts`, divided by that."""
    require(parts > 0)
    if isinstance(size, int) and size % parts:
        raise MismatchError("A dimension of {} is not a multiple of {}", size, parts)
    op.demand("==", size % parts)
    return size // parts


def depth_to_space(op: OpFacts, fact: Fact, block: int) -> Fact:
    """`[..., channels, height, width]`, with channels moved into square blocks."""
    require(len(ranked(fact)) >= 3)
    *batch, channels, height, width = ranked(fact)
    return Fact((*batch, divided(op, channels, block * block), height * block, width * block))


def space_to_depth(op: OpFacts, fact: Fact, block: int) -> Fact:
    """The inverse of `depth_to_space`."""
    require(len(ranked(fact)) >= 3)
    *batch, channels, height, width = ranked(fact)
    return Fact((*batch, channels * block * block, divided(op, height, block), divided(op, width, block)))
