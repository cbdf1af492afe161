"""The longer shape rules of StableHLO and MHLO."""

from collections.abc import Sequence

from ...analyses.shapes.expressions import UNKNOWN, Dim
from ...analyses.shapes.facts import NOTHING, Fact
from ...analyses.shapes.op_facts import (
    OpFacts,
    axis_in,
    item,
    ranked,
    require,
)
from ...analyses.shapes.rules import contraction, elementwise, layout, slicing
from ...analyses.shapes.rules.elementwise import ARITHMETIC, COMPARISONS, LOGIC
from ...attributes import Elements, ShapedType


def comparison(op: OpFacts) -> elementwise.Scalar:
    """What the op does to two elements."""
    require((direction := op.word("comparison_direction").lower()) in COMPARISONS)
    scalar = COMPARISONS[direction]
    return elementwise.natural(scalar) if op.word("compare_type") == "UNSIGNED" else scalar


def written(op: OpFacts) -> tuple[Dim, ...]:
    """The shape in the result's type."""
    return ranked(op.result.fact)


def broadcast_in_dim(op: OpFacts) -> Fact:
    """With bounded dynamism, an open dimension of the result is the operand's."""
    axes, shape = op.numbers("broadcast_dimensions"), list(written(op))
    for axis, dim in zip(axes, op.shape(0, len(axes)), strict=True):
        if item(shape, axis) is UNKNOWN and not isinstance(dim, int):
            shape[axis] = dim
    return layout.broadcast_to(op[0], tuple(shape), axes)


def reshape(op: OpFacts) -> Fact:
    """The result's type has the new shape."""
    return layout.reshape_inferring(op[0], written(op))


def static_slice(op: OpFacts) -> Fact:
    """From `start_indices` up to `limit_indices`."""
    return slicing.between(op[0], *map(op.numbers, ("start_indices", "limit_indices", "strides")))


def dot_general(op: OpFacts) -> Fact:
    """The batch axes come first, then the left operand's others, then the right one's."""

    def axes(kind: str) -> Sequence[Sequence[int]]:
        return [op.numbers(f"{side}_{kind}_dimensions", default=()) for side in ("lhs", "rhs")]

    return contraction.dot_general(op, axes("batching"), axes("contracting"))


def reduce(op: OpFacts) -> Fact:
    """Contents are followed in the short form only, where the op that it applies is named."""
    inputs = op.facts[: len(op.facts) // 2]
    applied, combine = op.word("applied").partition(".")[2], None
    if applied in ("add", "multiply", "maximum", "minimum", "and", "or"):
        combine = (LOGIC if op.result.bits == 1 else ARITHMETIC).get(applied)
    return contraction.reduce(
        Fact(op.same_shape(inputs), op[0].contents), op.numbers("dimensions"), False, combine, op.scalar(1)
    )


def fft(op: OpFacts) -> Fact:
    """A real transform changes the last axis."""
    kind = op.word("fft_type").removesuffix("FFT")
    require(op.has("fft_type"))
    if "R" not in kind:
        return Fact(op[0].shape)
    last = item(op.numbers("fft_length"), -1)
    return layout.with_dim(op.shape(0), -1, last if kind == "IR" or last == 0 else last // 2 + 1)


def _group_size(op: OpFacts) -> Dim:
    """How many processes take part. Without global ids, that depends on the number of partitions too."""
    groups = op.attribute("replica_groups")
    shape = groups.type.shape if isinstance(groups, Elements) and isinstance(groups.type, ShapedType) else None
    is_certain = not op.has("channel_handle") or op.flag("use_global_device_ids")
    return shape[1] if shape and len(shape) == 2 and shape[1] and is_certain else UNKNOWN


def all_gather(op: OpFacts) -> list[Fact]:
    """Each operand grows by the number of processes."""
    axis = op.number("all_gather_dim")
    return [layout.with_dim(shape, axis, item(shape, axis) * _group_size(op)) for shape in map(ranked, op.facts)]


def reduce_scatter(op: OpFacts) -> Fact:
    """The operand shrinks by the number of processes."""
    shape, axis = op.shape(0), op.number("scatter_dimension")
    return layout.with_dim(shape, axis, item(shape, axis) // _group_size(op))


def all_to_all(op: OpFacts) -> list[Fact]:
    """One axis shrinks as another grows."""
    count, shapes = op.number("split_count"), [list(ranked(fact)) for fact in op.facts]
    require(count > 0)
    for shape in shapes:
        shape[axis_in(op.number("split_dimension"), len(shape))] //= count
        shape[axis_in(op.number("concat_dimension"), len(shape))] *= count
    return [Fact(tuple(shape)) for shape in shapes]


def batch_norm(op: OpFacts) -> list[Fact]:
    """The image, then two statistics for each feature."""
    features = Fact((op.dim(0, op.number("feature_index")),))
    return [Fact(op[0].shape), features, features]


def set_dimension_size(op: OpFacts) -> Fact:
    """Older files give the result the static type of its bound."""
    axis = op.number("dimension")
    return layout.with_dim(op.shape(0), axis, op.scalar(1) if item(written(op), axis) is UNKNOWN else UNKNOWN)


def compute_reshape_shape(op: OpFacts) -> Fact:
    """A shape with its -1 worked out."""
    return layout.shape_of(layout.reshape_inferring(Fact((op.scalar(0),)), op.contents(1)))


def top_k(op: OpFacts, count: Dim) -> Fact:
    """The last axis becomes `count`."""
    return layout.with_dim(op.shape(0), -1, count)


def tuple_element(op: OpFacts) -> Fact:
    """One of a tuple's parts."""
    return item(op[0].parts, op.number("index")) or NOTHING


def static_top_k(op: OpFacts) -> Fact:
    """The attribute `k` says how many."""
    return top_k(op, op.number("k"))
