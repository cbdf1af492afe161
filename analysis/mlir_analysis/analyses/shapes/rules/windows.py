"""Convolutions and pooling."""

from collections.abc import Sequence
from typing import NamedTuple

from ..arithmetic import at_least, ceil_divide, ramp, select
from ..expressions import Dim
from ..op_facts import OpFacts


class Window(NamedTuple):
    """Along one axis."""

    size: Dim
    stride: Dim = 1
    dilation: Dim = 1
    padding: Dim | None = 0
    """Both sides together. None for as much as keeps the size, which is TensorFlow's `SAME`."""
    base_dilation: Dim = 1


def positions(size: Dim, window: Window) -> Dim:
    """How many places the window has. Negative where it is far too large."""
    if window.padding is None:
        return ceil_divide(size, window.stride)
    if window.base_dilation != 1:
        size = select(at_least(size, 1), (size - 1) * window.base_dilation + 1, 0)
    return (size + window.padding - (window.size - 1) * window.dilation - 1) // window.stride + 1


def slide(sizes: Sequence[Dim], windows: Sequence[Window]) -> list[Dim]:
    """A window that does not fit gives an empty result, as in XLA."""
    return [ramp(positions(size, window)) for size, window in zip(sizes, windows, strict=True)]


def slide_within(op: OpFacts, sizes: Sequence[Dim], windows: Sequence[Window]) -> list[Dim]:
    """A window that does not fit is an error, as in TensorFlow."""
    counts = [positions(size, window) for size, window in zip(sizes, windows, strict=True)]
    for count in counts:
        op.demand(">=", count)
    return counts


def paddings(pairs: Sequence[Dim]) -> list[Dim]:
    """Low and high sides, in turn, as one amount for each axis."""
    return [low + high for low, high in zip(pairs[::2], pairs[1::2], strict=True)]
