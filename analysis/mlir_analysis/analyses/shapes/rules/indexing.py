"""Subscripts as NumPy means them, which PyTorch and ONNX follow."""

from collections.abc import Sequence

from ..arithmetic import ceil_divide, minimum
from ..expressions import Dim, bounds
from ..facts import Fact, Shape
from ..op_facts import MismatchError, OpFacts, axis_in, item, known, ranked, require
from . import slicing
from .axes import without
from .elementwise import broadcast_shapes

_ENDLESS = (1 << 31) - 1
"""Exporters write the largest 32-bit or 64-bit integer for the open end of `x[1:]`."""
MAX_PIECES = 1024
"""A list of more tensors than this is not followed."""


def slice_axis(op: OpFacts, fact: Fact, axis: int, start: Dim | None, end: Dim | None, step: Dim = 1) -> Fact:
    """`x[start:end:step]` along one axis."""
    shape = ranked(fact)
    axis = axis_in(axis, len(shape))
    leading = (1 << axis) - 1
    masks = slicing.Masks(leading | (start is None) << axis, leading | (end is None) << axis, 0, 0, 0)
    start, end = (0 if each is None else _within_reach(each, shape[axis]) for each in (start, end))
    return slicing.subscript(op, fact, (*[0] * axis, start), (*[0] * axis, end), (*[1] * axis, step), masks)


def _within_reach(index: Dim, size: Dim) -> Dim:
    if not isinstance(index, int) or abs(index) < _ENDLESS or isinstance(size, int):
        return index
    return size if index > 0 else -size - 1


def take(op: OpFacts, fact: Fact, indices: Fact, axis: int) -> Fact:
    """As `slicing.take`, but a negative index counts from the end."""
    size = item(ranked(fact), axis)
    contents = indices.contents and tuple(each + size if bounds(each)[1] < 0 else each for each in indices.contents)
    return slicing.take(op, fact, Fact(indices.shape, contents), axis)


def advanced_index(fact: Fact, indices: Sequence[Shape | None]) -> Fact:
    """`x[i, :, j]`, given the shape of the index tensor for each leading axis, or None for a `:`.

    The indices broadcast. Their shape takes the place of their axes if those are neighbours, and else comes first.
    """
    shape = ranked(fact)
    if len(indices) > len(shape):
        raise MismatchError("{} indices are too many for rank {}", len(indices), len(shape))
    axes = [axis for axis, index in enumerate(indices) if index is not None]
    require(axes)
    picked, rest = broadcast_shapes([each for each in indices if each is not None]), without(shape, *axes)
    place = axes[0] if axes[-1] - axes[0] == len(axes) - 1 else 0
    return Fact((*rest[:place], *picked, *rest[place:]))


def gather_nd(fact: Fact, indices: Shape, batch: int = 0) -> Fact:
    """The last axis of the indices holds a position in the axes that follow the first `batch`."""
    shape, used = ranked(fact), batch + known(item(indices, -1))
    require(0 <= batch <= used <= len(shape))
    return Fact((*indices[:-1], *shape[used:]))


def pieces_of(fact: Fact, axis: int, size: Dim, count: int | None = None) -> list[Fact]:
    """Parts of one size along an axis, but for a shorter last one. Without a `count`, as many as it takes."""
    whole = item(ranked(fact), axis)
    count = max(1, known(ceil_divide(whole, size))) if count is None else count
    require(0 < count <= MAX_PIECES)
    return slicing.split(fact, axis, [*[size] * (count - 1), minimum(size, whole - size * (count - 1))])
