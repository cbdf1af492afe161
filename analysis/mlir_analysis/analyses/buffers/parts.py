"""How large a buffer is, and which part of it a view covers."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from ...attributes import DialectType, ShapedType, StridedLayout, Type, as_shaped, parse_type
from ...definitions.memory import Part, Sized, View
from ...ir.memory import view_of
from ...ir.nodes import Op, Value
from ...ir.types import type_of
from ..aliases.solver import Term
from ..aliases.variables import Identity
from ..shapes.rules.elementwise import bit_width
from .aliases import Buffers
from .literals import Subscript, constant_of, lists_of

Number = int | str
"""A constant, or else the text of an expression: `%i + 4`, or `?`."""


class Steps(NamedTuple):
    """The indices that a view covers along one axis."""

    start: Number = 0
    size: Number = "?"
    step: Number = 1

    def __str__(self) -> str:
        if self.size == 1:
            return str(self.start)
        end = _sum(self.start, _sum(_product(_sum(self.size, -1), self.step), 1)) if self.step != 1 else None
        text = f"{self.start}:{_sum(self.start, self.size) if end is None else end}"
        return text if self.step == 1 else f"{text}:{self.step}"

    def misses(self, other: Steps) -> bool:
        """Whether the two surely have no index in common."""
        mine, theirs = self._range(), other._range()
        if mine is None or theirs is None:
            return False
        interleave = mine.step == theirs.step and (mine.start - theirs.start) % mine.step != 0
        return not mine or not theirs or mine[-1] < theirs[0] or theirs[-1] < mine[0] or interleave

    def _range(self) -> range | None:
        start, count, step = self
        is_known = isinstance(start, int) and isinstance(count, int) and isinstance(step, int) and step > 0
        return range(int(start), int(start) + int(count) * int(step), int(step)) if is_known else None


class Extent(NamedTuple):
    """What a view covers at most, of the handle that its chain of views starts from."""

    base: Term
    """That handle, or the global that it is the address of."""
    box: tuple[Steps, ...] | None = None
    """One for each axis of the base."""
    axes: tuple[int, ...] | None = None
    """The base's axis for each of the view's own, while the view has not been reshaped."""
    bytes: range | None = None
    """From the first byte to the last, counted from the start of the buffer."""
    shift: int | None = 0
    """The byte from which the view's layout counts."""
    is_whole: bool = True
    is_exact: bool = True
    """Whether it covers all of the box."""


def shaped_type(value: Value) -> ShapedType | None:
    """The shape and the elements of the memory that a handle describes. None for a pointer, or a tensor of them."""
    type = parse_type(type_of(value))
    if isinstance(type, DialectType):
        shaped = as_shaped(type)
        return shaped if shaped and shaped.shape else None
    return type if isinstance(type, ShapedType) and type.kind == "memref" else None


def element_bytes(element: Type) -> int | None:
    """An element that is narrower than a byte takes a whole one."""
    if isinstance(element, ShapedType) and element.kind == "vector":
        bits, count = bit_width(element.element), element.element_count
        return -(-bits * count // 8) if bits and count is not None else None
    return -(-bits // 8) if (bits := bit_width(element)) else None


def size_of(value: Value, sizes: Sequence[object] | None = None) -> int | None:
    """The bytes in a handle's elements. `sizes` are its dimensions, where more is known than its type says."""
    if value.op and (sized := value.op.form.definition.interface(Sized)):
        return sized.bytes(value.op)
    if not (type := shaped_type(value)) or not (width := element_bytes(type.element)):
        return None
    shape = type.shape if type.element_count is not None or sizes is None else sizes
    known = [size for size in shape or () if isinstance(size, int)]
    return prod(known) * width if shape is not None and len(known) == len(shape) else None


def extent_of(value: Value, buffers: Buffers) -> Extent:
    """Follows the views from the first handle down to this one."""
    first, *views = buffers.views_down_to(value)
    seed, type = buffers.seed(first), shaped_type(first)
    extent = Extent(seed[0] if seed and seed[0].identity is Identity.GLOBAL else first)
    if type and type.shape is not None:
        box = tuple(Steps(0, "?" if size is None else size) for size in type.shape)
        extent = extent._replace(box=box, axes=tuple(range(len(box))), bytes=_laid_out(first, 0))
    for view in views:
        if view.op and (how := view_of(view.op.form)):
            extent = _narrowed(extent, view, view.op, how)
    return extent


def are_disjoint(first: Extent, second: Extent) -> bool:
    """Whether two views of one handle surely share no byte."""
    if first.base != second.base:
        return False
    if first.box and second.box and any(a.misses(b) for a, b in zip(first.box, second.box, strict=False)):
        return True
    a, b = first.bytes, second.bytes
    return a is not None and b is not None and (a.stop <= b.start or b.stop <= a.start)


def _narrowed(extent: Extent, view: Value, op: Op, how: View) -> Extent:
    if how.part is Part.SAME:
        return extent
    if how.part is Part.RESHAPED:
        return extent._replace(axes=None)
    if how.part is Part.BASE:
        return Extent(extent.base, shift=extent.shift, is_whole=extent.is_whole and extent.shift == 0)
    if how.part is Part.LAYOUT:
        return Extent(extent.base, bytes=_laid_out(view, extent.shift), shift=extent.shift, is_whole=False)
    if how.part is Part.BYTES:
        offset = constant_of(op.operands[1]) if len(op.operands) > 1 else None
        shift = None if offset is None or extent.shift is None else extent.shift + offset
        return Extent(extent.base, bytes=_laid_out(view, shift) or extent.bytes, shift=shift, is_whole=False)
    if how.part is Part.ANYWHERE:
        return Extent(extent.base, shift=None, is_whole=False)
    narrowed = _sliced(extent, view, op, how) or extent._replace(axes=None, is_exact=False)
    return narrowed._replace(bytes=_laid_out(view, extent.shift) or extent.bytes, is_whole=False)


def _sliced(extent: Extent, view: Value, op: Op, how: View) -> Extent | None:
    type = shaped_type(view)
    if extent.box is None or extent.axes is None or not type or type.shape is None:
        return None
    rank = len(extent.axes)
    lists: list[Sequence[Subscript]] = [*lists_of(op, how.lists)]
    if how.part is Part.ROW:
        lists = [[*op.operands[1:2], *[0] * len(type.shape)], [1, *type.shape]]
    offsets, counts, steps = [*lists, *[[], type.shape, [1] * rank][len(lists) :]][:3]
    if not len(offsets) == len(counts) == len(steps) == rank:
        return None
    box, kept = list(extent.box), list[int]()
    for at, (axis, offset, count, step) in enumerate(zip(extent.axes, offsets, counts, steps, strict=True)):
        outer = box[axis]
        start = _sum(outer.start, _product(_number(offset), outer.step))
        box[axis] = Steps(start, _number(count), _product(_number(step), outer.step))
        # A slice may leave out axes of size 1.
        is_spare = rank - at > len(type.shape) - len(kept) and count == 1
        if not is_spare or type.shape[len(kept) : len(kept) + 1] == (1,):
            kept.append(axis)
    return extent._replace(box=tuple(box), axes=tuple(kept) if len(kept) == len(type.shape) else None)


def _laid_out(value: Value, shift: int | None) -> range | None:
    """The bytes between a memref's first element and its last, if its type fixes them."""
    type = parse_type(type_of(value))
    if shift is None or not isinstance(type, ShapedType) or type.kind != "memref" or not type.element_count:
        return None
    if not (width := element_bytes(type.element)):
        return None
    layout = next(iter(type.attributes), None)
    if not isinstance(layout, StridedLayout):
        is_identity = layout is None or isinstance(layout, int)  # Any other attribute may be a layout.
        return range(shift, shift + type.element_count * width) if is_identity else None
    strides = [stride for stride in layout.strides if stride is not None and stride >= 0]
    if layout.offset is None or len(strides) != type.rank:
        return None
    last = sum(((size or 0) - 1) * stride for size, stride in zip(type.shape or (), strides, strict=True))
    return range(shift + layout.offset * width, shift + (layout.offset + last + 1) * width)


def _number(subscript: Subscript) -> Number:
    constant = constant_of(subscript)
    return constant if constant is not None else subscript.name if isinstance(subscript, Value) else "?"


def _sum(a: Number, b: Number) -> Number:
    if isinstance(a, int) and isinstance(b, int):
        return a + b
    if "?" in (a, b):
        return "?"
    return a if b == 0 else b if a == 0 else f"{a} + {b}".replace("+ -", "- ")


def _product(a: Number, b: Number) -> Number:
    if isinstance(a, int) and isinstance(b, int):
        return a * b
    if 0 in (a, b):
        return 0
    if "?" in (a, b):
        return "?"
    return a if b == 1 else b if a == 1 else " * ".join(f"({it})" if " " in str(it) else str(it) for it in (a, b))
