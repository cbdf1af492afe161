"""Convolutions and pooling."""

from collections.abc import Sequence
from typing import NamedTuple

from ..arithmetic import at_least, ceil_divide, floor_divide, ramp, select
from ..expressions import Dim
from ..op_facts import OpFacts, require, same_length


class Window(NamedTuple):
    """Along one axis."""

    size: Dim
    stride: Dim = 1
    dilation: Dim = 1
    padding: Dim | None = 0
    """Both sides together. None for as much as keeps the size, which is TensorFlow's `SAME`."""
    base_dilation: Dim = 1


def _room(size: Dim, window: Window, padding: Dim) -> Dim:
    """How far the window can move. Negative where it does not fit."""
    if window.base_dilation != 1:
        size = select(at_least(size, 1), (size - 1) * window.base_dilation + 1, 0)
    return size + padding - (window.size - 1) * window.dilation - 1


def _positions(size: Dim, window: Window) -> Dim:
    """How many places the window has. Negative where it is far too large."""
    if window.padding is None:
        return ceil_divide(size, window.stride)
    return floor_divide(_room(size, window, window.padding), window.stride) + 1


def slide(sizes: Sequence[Dim], windows: Sequence[Window]) -> list[Dim]:
    """A window that does not fit gives an empty result, as in XLA."""
    same_length(sizes, windows)
    return [ramp(_positions(size, window)) for size, window in zip(sizes, windows, strict=True)]


def slide_within(op: OpFacts, sizes: Sequence[Dim], windows: Sequence[Window]) -> list[Dim]:
    """As `slide`, but a window that is too large by twice its stride or more is an error, as in TensorFlow."""
    counts = slide(sizes, windows)
    for axis, (size, window) in enumerate(zip(sizes, windows, strict=True)):
        if window.padding is not None:
            op.demand(">=", _room(size, window, window.padding) + 2 * window.stride - 1)
            if window.stride == 1:  # No run goes on with a negative count, so it needs no `max`.
                counts[axis] = _positions(size, window)
    return counts


def paddings(pairs: Sequence[Dim]) -> list[Dim]:
    """Low and high sides, in turn, as one amount for each axis."""
    require(len(pairs) % 2 == 0)
    return [low + high for low, high in zip(pairs[::2], pairs[1::2], strict=True)]
