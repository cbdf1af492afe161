"""The shape rules of TOSA. Before version 1.0, some operands were attributes, and the other way round."""

from collections.abc import Sequence

from ...analyses.shapes.arithmetic import floor_divide, is_size
from ...analyses.shapes.expressions import UNKNOWN, Dim
from ...analyses.shapes.facts import MAX_ELEMENTS, Fact, Shape, TypeFacts, size_list_facts
from ...analyses.shapes.op_facts import OpFacts, Rule, counted, known, same_length
from ...analyses.shapes.rules import contraction, elementwise, layout, slicing
from ...analyses.shapes.rules.windows import Window, paddings, slide_within
from ...attributes import DialectType, parameters_of


def shape_type_facts(type: DialectType) -> TypeFacts:
    """`!tosa.shape<3>` is a list of three sizes."""
    facts, length = size_list_facts(type), (*parameters_of(type), None)[0]
    return facts._replace(fact=Fact((length,))) if isinstance(length, int) and 0 <= length <= MAX_ELEMENTS else facts


def _listed(op: OpFacts, attribute: str, operand: int) -> Shape:
    return tuple(op.numbers(attribute)) if op.has(attribute) else op.contents(operand)


def _natural(dims: Sequence[Dim]) -> list[Dim]:
    """A negative amount stands for one that is not known."""
    return [dim if is_size(dim) else UNKNOWN for dim in dims]


def constant(op: OpFacts) -> Fact:
    """A tensor or a shape that is written out."""
    return layout.constant(op, "values" if op.has("values") else "value")


def multiply(op: OpFacts) -> Fact | list[Fact]:
    """The third operand is a shift."""
    return elementwise.broadcasting()(OpFacts(op.form, op.facts[:2], op.results))


def reshape(op: OpFacts) -> Fact:
    """One size may be -1."""
    return layout.reshape_inferring(op[0], _listed(op, "new_shape", 1))


def take_slice(op: OpFacts) -> Fact:
    """A size of -1 takes the rest."""
    return slicing.sized(op[0], _natural(_listed(op, "start", 1)), _listed(op, "size", 2))


def tile(op: OpFacts) -> Fact:
    """Repeated along each axis."""
    return layout.tile(op[0], _natural(_listed(op, "multiples", 1)))


def transpose(op: OpFacts) -> Fact:
    """By `perms`."""
    return layout.transpose(op[0], [known(axis) for axis in _listed(op, "perms", 1)])


def pad(op: OpFacts) -> Fact:
    """The second operand has the low and the high amount of each axis."""
    amounts = _natural(op.contents(1))
    return layout.pad(op[0], amounts[::2], amounts[1::2])


def gather(op: OpFacts) -> Fact:
    """`[N, K, C]` at `[N, W]` gives `[N, W, C]`."""
    return slicing.take(op, Fact(op.shape(0, 3)), Fact(op.shape(1, 2)), axis=1, batch=1)


def matmul(op: OpFacts) -> Fact:
    """Both operands have one batch axis."""
    return contraction.matmul(op, op.shape(0, 3), op.shape(1, 3))


def reduction(keeps_axis: bool) -> Rule:
    """Along `axis`."""
    return lambda op: contraction.reduce(op[0], [op.number("axis")], keeps_axis)


def _slid(op: OpFacts, kernel: Sequence[Dim], channels: Dim) -> Fact:
    """The channels come last."""
    batch, *sizes, _ = op.shape(0, len(kernel) + 2)
    columns = kernel, op.numbers("stride"), op.numbers("dilation", [1] * len(kernel)), paddings(op.numbers("pad"))
    same_length(*columns)
    return Fact((batch, *slide_within(op, sizes, list(map(Window, *columns))), channels))


def convolution(rank: int) -> Rule:
    """The weights have the result's channels first."""

    def rule(op: OpFacts) -> Fact:
        channels, *kernel, _ = op.shape(1, rank)
        return _slid(op, kernel, channels)

    return rule


def depthwise_convolution(op: OpFacts) -> Fact:
    """The weights are `[H, W, C, M]`, and the result has `C * M` channels."""
    *kernel, channels, multiplier = op.shape(1, 4)
    return _slid(
        op, kernel, op.same((op.shape(0, 4)[3], channels), "The input's and the weights' channels") * multiplier
    )


def pool(op: OpFacts) -> Fact:
    """The window is `kernel`."""
    return _slid(op, counted(op.numbers("kernel"), 2), op.shape(0, 4)[3])


def transposed_convolution(op: OpFacts) -> Fact:
    """Each input element spreads over a window of the result."""
    (batch, *sizes, _), (channels, *kernel, _) = op.shape(0, 4), op.shape(1, 4)
    rows = zip(
        sizes, kernel, counted(op.numbers("stride"), 2), counted(paddings(op.numbers("out_pad")), 2), strict=True
    )
    return Fact((batch, *((size - 1) * stride + padding + window for size, window, stride, padding in rows), channels))


def resize(op: OpFacts) -> Fact:
    """`scale` has a numerator and a denominator for each of the two axes."""
    (batch, *sizes, channels), scale = op.shape(0, 4), counted(_listed(op, "scale", 1), 4)
    offsets, borders = counted(_listed(op, "offset", 2), 2), counted(_listed(op, "border", 3), 2)
    rows = zip(sizes, scale[::2], scale[1::2], offsets, borders, strict=True)
    resized = (floor_divide((size - 1) * up - offset + border, down) + 1 for size, up, down, offset, border in rows)
    return Fact((batch, *resized, channels))


def real_fft(op: OpFacts) -> Fact:
    """The last axis is halved."""
    return layout.with_dim(op.shape(0, 3), 2, op.shape(0, 3)[2] // 2 + 1)


def slice_shape(op: OpFacts) -> Fact:
    """Some of a shape's sizes."""
    return slicing.window(op[0], [op.scalar(1)], [op.scalar(2)])
