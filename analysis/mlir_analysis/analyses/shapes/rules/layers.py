"""The layers of a network, on tensors that are laid out as `[batch, channels, space...]`, as in PyTorch and ONNX."""

from collections.abc import Sequence

from ..arithmetic import minimum
from ..expressions import Dim, bounds
from ..facts import Fact, Shape
from ..op_facts import MismatchError, OpFacts, require, same_length
from . import contraction, windows
from .windows import Window


def matmul(op: OpFacts, left: Shape, right: Shape) -> Fact:
    """NumPy's: a vector counts as a row on the left and as a column on the right, and that axis is dropped again."""
    require(left and right)
    is_row, is_column = len(left) == 1, len(right) == 1
    *batch, rows, columns = (
        contraction.matmul(op, (1, *left) if is_row else left, (*right, 1) if is_column else right).shape or ()
    )
    return Fact((*batch, *([] if is_row else [rows]), *([] if is_column else [columns])))


def span(window: Window) -> Dim:
    """How many elements a window reaches over."""
    return (window.size - 1) * window.dilation + 1


def rounding_up(window: Window, before: Dim, after: Dim) -> Window:
    """With the padding that `ceil_mode` comes to: the last window may jut out, but not start in the padding."""
    return window._replace(padding=before + minimum(after + window.stride, span(window)) - 1)


def slide_inside(op: OpFacts, sizes: Sequence[Dim], all_windows: Sequence[Window]) -> list[Dim]:
    """How many places each window has. The op fails if one has none."""
    same_length(sizes, all_windows)
    for size, window in zip(sizes, all_windows, strict=True):
        require(bounds(window.stride)[1] > 0)
        if window.padding is not None:
            if bounds(room := size + window.padding - span(window))[1] < 0:
                raise MismatchError(
                    "A window of {} does not fit in a padded size of {}", span(window), size + window.padding
                )
            op.demand(">=", room)
    return windows.slide(sizes, all_windows)


def convolution(op: OpFacts, image: Shape, kernel: Shape, all_windows: Sequence[Window], groups: Dim) -> Fact:
    """The kernel is `[output channels, input channels / groups, space...]`."""
    require(len(image) == len(kernel) > 2)
    op.same((image[1], kernel[1] * groups), "The input's channels and the kernel's")
    return Fact((image[0], kernel[0], *slide_inside(op, image[2:], all_windows)))


def transposed_convolution(
    op: OpFacts, image: Shape, kernel: Shape, all_windows: Sequence[Window], groups: Dim
) -> Fact:
    """The kernel is `[input channels, output channels / groups, space...]`. Padding is cut off the result."""
    require(len(image) == len(kernel) > 2)
    op.same((image[1], kernel[0]), "The input's channels and the kernel's")
    return Fact((image[0], kernel[1] * groups, *spread(image[2:], all_windows)))


def spread(sizes: Sequence[Dim], all_windows: Sequence[Window]) -> list[Dim]:
    """The sizes that windows cover, given how many places each has."""
    same_length(sizes, all_windows)
    return [
        size * window.stride if window.padding is None else (size - 1) * window.stride + span(window) - window.padding
        for size, window in zip(sizes, all_windows, strict=True)
    ]


def resized(shape: Shape, sizes: Sequence[Dim]) -> Fact:
    """A tensor of this shape, but for its last dimensions."""
    require(len(sizes) <= len(shape))
    return Fact((*shape[: len(shape) - len(sizes)], *sizes))


def sampled(image: Shape, grid: Shape) -> Fact:
    """The image at each point of a grid, which is `[batch, space..., coordinates]`."""
    return Fact((*image[:2], *grid[1:-1]))
