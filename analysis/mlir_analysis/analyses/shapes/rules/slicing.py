"""Ops that take a part of a tensor."""

from collections.abc import Sequence
from typing import NamedTuple

from ..arithmetic import ceil_divide, is_size, less, maximum, minimum, ramp, select
from ..expressions import UNKNOWN, Dim, bounds, total
from ..facts import MAX_ELEMENTS, Fact, Shape
from ..op_facts import (
    MismatchError,
    OpFacts,
    axis_in,
    item,
    known,
    ranked,
    require,
    same_length,
)
from .layout import pick, with_dim


def window(fact: Fact, starts: Sequence[Dim], sizes: Sequence[Dim], strides: Sequence[Dim] = ()) -> Fact:
    """The part that has these sizes and begins at these indices."""
    same_length(starts, sizes, strides or sizes)
    rows = list(zip(starts, sizes, strides or [1] * len(sizes), strict=True))
    if not fact.contents or not all(isinstance(each, int) for row in rows for each in row):
        return Fact(tuple(sizes))
    indices = [
        [known(start + n * step) for n in range(min(known(size), MAX_ELEMENTS + 1))] for start, size, step in rows
    ]
    return Fact(tuple(sizes), pick(fact, indices))


def sized(fact: Fact, starts: Sequence[Dim], sizes: Sequence[Dim]) -> Fact:
    """A window in which a size of -1, written or computed, takes all the rest."""
    same_length(starts, sizes)
    rows = zip(ranked(fact, len(sizes)), starts, sizes, strict=True)
    return window(fact, starts, [select(less(size, 0), whole - start, size) for whole, start, size in rows])


def between(fact: Fact, starts: Sequence[Dim], limits: Sequence[Dim], strides: Sequence[Dim]) -> Fact:
    """The part from `starts` up to `limits`, which lie within the tensor."""
    same_length(starts, limits, strides)
    sizes = [ceil_divide(limit - start, step) for start, limit, step in zip(starts, limits, strides, strict=True)]
    return window(fact, starts, sizes, strides)


def clamped(fact: Fact, starts: Sequence[Dim], sizes: Sequence[int]) -> Fact:
    """The window is moved to lie within the tensor."""
    if not fact.contents:
        return Fact(tuple(sizes))
    same_length(ranked(fact), starts, sizes)
    rows = zip(ranked(fact), starts, sizes, strict=True)
    return window(fact, [minimum(ramp(start), whole - size) for whole, start, size in rows], sizes)


class Masks(NamedTuple):
    """One bit for each entry of a subscript."""

    begin: int
    end: int
    ellipsis: int
    new_axis: int
    shrink_axis: int


def subscript(op: OpFacts, fact: Fact, begins: Shape, ends: Shape, strides: Shape, masks: Masks) -> Fact:
    """`x[a:b:c, ..., None, i]` as Python means it."""
    whole = list(ranked(fact))
    same_length(begins, ends, strides)
    require(masks.ellipsis.bit_count() <= 1 and min(masks) >= 0)
    entries = list(zip(begins, ends, strides, strict=True))
    taking = sum(not (masks.ellipsis | masks.new_axis) >> number & 1 for number in range(len(entries)))
    if taking > len(whole):
        raise MismatchError("{} indices are too many for rank {}", taking, len(whole))
    shape: list[Dim] = []
    rows: list[tuple[Dim, Dim, Dim]] = []
    for number, (begin, end, stride) in enumerate(entries):
        no_begin, no_end, is_ellipsis, is_new, shrinks = (mask >> number & 1 for mask in masks)
        if is_ellipsis:
            skipped = whole[len(rows) :][: len(whole) - taking]
            shape += skipped
            rows += [(0, size, 1) for size in skipped]
        elif is_new:
            shape.append(1)
        elif shrinks:
            size = whole[len(rows)]
            rows.append((begin + size if bounds(begin)[1] < 0 else begin, 1, 1))
            if isinstance(begin, int):
                op.demand(">=", size - (begin + 1 if begin >= 0 else -begin))
        else:
            rows.append(_range(whole[len(rows)], None if no_begin else begin, None if no_end else end, stride))
            shape.append(rows[-1][1])
    shape += whole[len(rows) :]
    rows += [(0, size, 1) for size in whole[len(rows) :]]
    return Fact(tuple(shape), window(fact, *zip(*rows, strict=True)).contents if rows else fact.contents)


def _range(size: Dim, begin: Dim | None, end: Dim | None, stride: Dim) -> tuple[Dim, Dim, Dim]:
    """The first index, how many there are, and the stride."""
    if not isinstance(stride, int) or not stride:
        return UNKNOWN, UNKNOWN, stride
    low = 0 if stride > 0 else -1

    def meanings(index: Dim | None, default: Dim) -> tuple[Dim, Dim, Dim]:
        """Whether it is negative, and what it stands for if so and if not."""
        if index is None:
            return 0, default, default
        return less(index, 0), maximum(index + size, low), minimum(index, size + low)

    def count(first: Dim, last: Dim) -> Dim:
        return ceil_divide(ramp(last - first if stride > 0 else first - last), abs(stride))

    from_end, first_if, first_else = meanings(begin, 0 if stride > 0 else size - 1)
    to_end, last_if, last_else = meanings(end, size if stride > 0 else -1)
    counts = [select(to_end, count(first, last_if), count(first, last_else)) for first in (first_if, first_else)]
    return select(from_end, first_if, first_else), select(from_end, *counts), stride


def split(fact: Fact, axis: int, sizes: Sequence[Dim]) -> list[Fact]:
    """Parts of these sizes along an axis."""
    shape = ranked(fact)
    axis, pieces = axis_in(axis, len(shape)), list[Fact]()
    start: Dim = 0
    for size in sizes:
        starts = [start if n == axis else 0 for n in range(len(shape))]
        pieces.append(window(fact, starts, ranked(with_dim(shape, axis, size))))
        start += size if fact.contents else 0
    return pieces


def split_evenly(op: OpFacts, fact: Fact, axis: int, count: int) -> list[Fact]:
    """So many equal parts along an axis."""
    whole = item(ranked(fact), axis)
    require(count)
    if isinstance(whole, int) and whole % count:
        raise MismatchError("A dimension of {} cannot be split into {} equal parts", whole, count)
    op.demand("==", whole % count)
    return split(fact, axis, [whole // count] * count)


def split_inferring(op: OpFacts, fact: Fact, axis: int, sizes: Sequence[Dim]) -> list[Fact]:
    """One size may be -1, and is then whatever is left."""
    whole = item(ranked(fact), axis)
    inferred = [n for n, size in enumerate(sizes) if size == -1] or [
        n for n, size in enumerate(sizes) if not is_size(size)
    ]
    if not inferred:
        op.same((whole, total(sizes)), "The dimension and the sum of its parts")
    rest = whole - total(size for n, size in enumerate(sizes) if n not in inferred) if len(inferred) == 1 else UNKNOWN
    return split(fact, axis, [rest if n in inferred else size for n, size in enumerate(sizes)])


def unstack(op: OpFacts, fact: Fact, axis: int, count: int) -> list[Fact]:
    """One tensor for each index along an axis, without that axis."""
    shape = ranked(fact)
    axis = axis_in(axis, len(shape))
    op.same((shape[axis], count), "The dimension and the number of results")
    return [Fact(shape[:axis] + shape[axis + 1 :], piece.contents) for piece in split(fact, axis, [1] * count)]


def element(fact: Fact, indices: Sequence[Dim]) -> Fact:
    """The scalar at these indices."""
    return Fact((), window(fact, indices, [1] * len(indices)).contents)


def replace_element(fact: Fact, indices: Sequence[Dim], new: Dim) -> Fact:
    """The tensor with another scalar at these indices."""
    if not fact.contents or not all(isinstance(index, int) for index in indices):
        return Fact(fact.shape)
    at = element(Fact(fact.shape, tuple(range(len(fact.contents)))), indices).contents
    return Fact(fact.shape, at and tuple(new if (n,) == at else old for n, old in enumerate(fact.contents)))


def take(op: OpFacts, fact: Fact, indices: Fact, axis: int, batch: int = 0) -> Fact:
    """The indices pick along one axis. The first `batch` dimensions are shared."""
    shape, picking = ranked(fact), ranked(indices)
    axis, batch = axis_in(axis, len(shape)), batch + len(picking) if batch < 0 else batch
    require(0 <= batch <= min(axis, len(picking)))
    shared = [op.same(dims, "Batch dimensions") for dims in zip(shape[:batch], picking[:batch], strict=True)]
    result = (*shared, *shape[batch:axis], *picking[batch:], *shape[axis + 1 :])
    if batch or not fact.contents or indices.contents is None or not all(isinstance(n, int) for n in indices.contents):
        return Fact(result)
    wanted = [known(index) for index in indices.contents]
    return Fact(result, pick(fact, [wanted if n == axis else range(known(size)) for n, size in enumerate(shape)]))


def gather(op: OpFacts, indices: Shape, sizes: Sequence[Dim]) -> Fact:
    """XLA's: a window of these sizes at each index vector."""
    dropped = {*op.numbers("collapsed_slice_dims", default=()), *op.numbers("operand_batching_dims", default=())}
    offset_axes, vector_axis = op.numbers("offset_dims", default=()), op.number("index_vector_dim", default=0)
    offsets = [size for axis, size in enumerate(sizes) if axis not in dropped]
    batch = [size for axis, size in enumerate(indices) if axis != vector_axis]
    rank = len(offsets) + len(batch)
    same_length([axis for axis in range(rank) if axis in offset_axes], offsets)
    return Fact(tuple((offsets if n in offset_axes else batch).pop(0) for n in range(rank)))
