"""Shape rules for the ONNX operators that make tensors, rearrange them, or take a part of them."""

from collections.abc import Sequence

from ...analyses.shapes.arithmetic import ceil_divide, less, ramp, select
from ...analyses.shapes.expressions import UNKNOWN, Dim, bounds, product
from ...analyses.shapes.facts import NOTHING, Fact
from ...analyses.shapes.op_facts import OpFacts, Rule, axis_in, item, ranked, require, same_length
from ...analyses.shapes.rules import axes, constants, elementwise, indexing, layout, reals, slicing
from . import node

_OTHER_VALUES = ("value_int", "value_ints", "value_float", "value_floats")


def constant(op: OpFacts) -> Fact:
    """The value is a tensor, or one of `value_int`, `value_floats` and their kin."""
    require(constants.is_followed(op.result))
    if name := next((name for name in _OTHER_VALUES if node.key(op.form, name) in op.form.entries), None):
        value = op.attribute(node.key(op.form, name))
        return (
            constants.of_numbers((len(value),), value)
            if isinstance(value, tuple)
            else constants.of_numbers((), [value])
        )
    return constants.of_elements(op, node.key(op.form, "value"))


def constant_of_shape(op: OpFacts) -> Fact:
    """The value is a tensor with one element."""
    value = constants.of_elements(op, node.key(op.form, "value")).contents if op.result.bits else None
    return layout.filled(op.contents(0), value[0] if value else UNKNOWN)


def _shape(op: OpFacts) -> Fact:
    shape = op.shape(0)
    return layout.vector(shape[node.number(op, "start", 0) : node.number(op, "end", len(shape))])


def _reshape(op: OpFacts) -> Fact:
    """A 0 keeps the operand's dimension, unless `allowzero` is set."""
    wanted = node.listed(op, 1, "shape")
    require(wanted is not None)
    keeps = not node.number(op, "allowzero", 0)
    sizes = [
        (UNKNOWN if op[0].shape is None else op.dim(0, axis)) if keeps and size == 0 else size
        for axis, size in enumerate(wanted or ())
    ]
    return layout.reshape_inferring(op[0], sizes)


def _flatten(op: OpFacts) -> Fact:
    shape, axis = op.shape(0), node.number(op, "axis", 1)
    require(abs(axis) <= len(shape))
    return Fact((product(shape[:axis]), product(shape[axis:])), op[0].contents)


def _transpose(op: OpFacts) -> Fact:
    return layout.transpose(op[0], node.numbers(op, "perm")) if node.has(op, "perm") else axes.reverse_axes(op[0])


def _squeeze(op: OpFacts) -> Fact:
    """Implementations disagree on whether an empty list of axes means none or all."""
    require((given := node.axes(op, 1)) != [])
    return layout.squeeze(op, op[0], given or [])


def _unsqueeze(op: OpFacts) -> Fact:
    return axes.insert(op[0], node.axes(op, 1) or [])._replace(literal=op[0].literal)


def _concat(op: OpFacts) -> Fact:
    joined = layout.concatenate(op, op.facts, node.number(op, "axis", 1))
    if op.result.bits or len(ranked(joined)) != 1:
        return joined
    return reals.holding(joined.shape, (real for fact in op.facts for real in reals.reals_in(fact)))


def _expand(op: OpFacts) -> Fact:
    """Either side may be 1."""
    return layout.broadcast_to(op[0], elementwise.broadcast_shapes([op.shape(0), op.contents(1)]))


def _slice(op: OpFacts) -> Fact:
    starts, ends = node.listed(op, 1, "starts") or (), node.listed(op, 2, "ends") or ()
    along = node.axes(op, 3) or range(len(starts))
    steps = op.contents(4) if node.is_given(op, 4) else (1,) * len(starts)
    same_length(starts, ends, along, steps)
    require(starts)
    fact = op[0]
    for axis, start, end, step in zip(along, starts, ends, steps, strict=True):
        # Going backwards, a start before the first element is the first.
        if bounds(step)[1] < 0 and bounds(start)[0] < -1:
            start = select(less(start, 0), ramp(start + op.dim(0, axis)), start)
        fact = indexing.slice_axis(op, fact, axis, start, end, step)
    return fact


def _split(op: OpFacts) -> list[Fact]:
    """Without sizes the parts are equal, but since opset 18 the last may be shorter."""
    axis, count = node.number(op, "axis", 0), len(op.results)
    if sizes := node.listed(op, 1, "split"):
        return slicing.split_inferring(op, op[0], axis, sizes)
    return indexing.pieces_of(op[0], axis, ceil_divide(op.dim(0, axis), count), count)


def _pad(op: OpFacts) -> Fact:
    """The amounts before each axis, then those after."""
    amounts, rank = node.listed(op, 1, "pads") or (), len(op.shape(0))
    along = [axis_in(axis, rank) for axis in node.axes(op, 3) or range(rank)]
    require(len(amounts) == 2 * len(along))
    low, high = (dict(zip(along, side, strict=False)) for side in (amounts, amounts[len(along) :]))
    fill = UNKNOWN if node.word(op, "mode", "constant") != "constant" else op.scalar(2) if node.is_given(op, 2) else 0
    return layout.pad(op[0], [low.get(n, 0) for n in range(rank)], [high.get(n, 0) for n in range(rank)], fill=fill)


def with_dims(op: OpFacts, sizes: Sequence[Dim]) -> Fact:
    """The first operand with these sizes along the node's `axes`, which by default are all."""
    along = node.numbers(op, "axes", range(len(sizes)))
    same_length(along, sizes)
    fact = Fact(op.shape(0) if node.has(op, "axes") else op.shape(0, len(sizes)))
    for axis, size in zip(along, sizes, strict=True):
        fact = layout.with_dim(ranked(fact), axis, size)
    return fact


def _range(op: OpFacts) -> Fact:
    """One that runs the wrong way is empty."""
    found = reals.arange(op[0], op[1], op[2])
    return found._replace(shape=tuple(map(ramp, ranked(found))))


def _one_hot(op: OpFacts) -> Fact:
    depth = op[1].contents or reals.rounded(op[1], reals.TRUNCATION).contents or (UNKNOWN,)
    axis = node.number(op, "axis", -1)
    return layout.with_dim(ranked(layout.expand(op[0], axis)), axis, depth[0])


def _top_k(op: OpFacts) -> Fact:
    return layout.with_dim(op.shape(0), node.number(op, "axis", -1), item(node.listed(op, 1, "k") or (), 0))


def _compress(op: OpFacts) -> Fact:
    return layout.with_dim(op.shape(0), node.number(op, "axis"), UNKNOWN) if node.has(op, "axis") else Fact((UNKNOWN,))


def _sequence(facts: Sequence[Fact]) -> Fact:
    return Fact(None, parts=tuple(facts))


def _members(op: OpFacts) -> list[Fact]:
    require(op[0].parts)
    return [part or NOTHING for part in op[0].parts]


def _split_to_sequence(op: OpFacts) -> Fact:
    axis, keeps = node.number(op, "axis", 0), node.number(op, "keepdims", 1)
    require(keeps or not node.is_given(op, 1))  # Implementations differ on whether `split` overrules `keepdims`.
    if node.is_given(op, 1) and op.shape(1):
        return _sequence(slicing.split_inferring(op, op[0], axis, op.contents(1)))
    require(op.dim(0, axis) != 0)
    pieces = indexing.pieces_of(op[0], axis, op.scalar(1) if node.is_given(op, 1) else 1)
    if keeps:
        return _sequence(pieces)
    return _sequence([layout.squeeze(op, piece, [axis]) for piece in pieces])


def _concat_from_sequence(op: OpFacts) -> Fact:
    join = layout.stack if node.number(op, "new_axis", 0) else layout.concatenate
    return join(op, _members(op), node.number(op, "axis"))


READING_SHAPES: dict[str, Rule] = {
    "Shape": _shape,
    "Size": lambda op: layout.scalar(product(op.shape(0))),
    "Dim": lambda op: layout.vector([op.dim(0, node.number(op, "axis"))]),
}

GIVING_FLOATS: dict[str, Rule] = {"Unsqueeze UnsqueezeV11": _unsqueeze, "Concat": _concat}

RULES: dict[str, Rule] = {
    "Range": _range,
    "RandomNormal RandomUniform": lambda op: Fact(tuple(node.numbers(op, "shape"))),
    "BlackmanWindow HammingWindow HannWindow": lambda op: Fact((op.scalar(0),)),
    "OneHot": _one_hot,
    "Reshape": _reshape,
    "Flatten": _flatten,
    "Transpose": _transpose,
    "Squeeze SqueezeV11": _squeeze,
    "DepthToSpace": lambda op: axes.depth_to_space(op, Fact(op.shape(0, 4)), node.number(op, "blocksize")),
    "SpaceToDepth": lambda op: axes.space_to_depth(op, Fact(op.shape(0, 4)), node.number(op, "blocksize")),
    "Expand": _expand,
    "Tile": lambda op: layout.tile(op[0], op.contents(1)),
    "Pad PadV2 PadV11 PadV13 PadV18": _pad,
    "CenterCropPad": lambda op: with_dims(op, op.contents(1)),
    "Slice": _slice,
    "Split SplitV11 SplitV13": _split,
    "Gather": lambda op: indexing.take(op, op[0], op[1], node.number(op, "axis", 0)),
    "GatherElements": elementwise.like(1),
    "GatherND": lambda op: indexing.gather_nd(op[0], op.shape(1), node.number(op, "batch_dims", 0)),
    "TopK": _top_k,
    "Compress": _compress,
    "NonZero": lambda op: Fact((len(op.shape(0)) or UNKNOWN, UNKNOWN)),
    "NonMaxSuppression": lambda op: Fact((UNKNOWN, 3)),
    "Multinomial": lambda op: Fact((op.shape(0, 2)[0], node.number(op, "sample_size", 1))),
    "SequenceConstruct": lambda op: _sequence(op.facts),
    "SplitToSequence": _split_to_sequence,
    "SequenceAt": lambda op: item(_members(op), op.constant(1)),
    "SequenceLength": lambda op: layout.scalar(len(_members(op))),
    "ConcatFromSequence": _concat_from_sequence,
}
