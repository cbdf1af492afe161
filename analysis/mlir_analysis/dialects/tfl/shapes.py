"""The shape rules of the TFLite ops that are not TensorFlow's under another name."""

from collections.abc import Sequence

from ...analyses.shapes.arithmetic import floor_divide, ramp
from ...analyses.shapes.expressions import Dim, product
from ...analyses.shapes.facts import Fact
from ...analyses.shapes.op_facts import OpFacts, Rule, require, same_length
from ...analyses.shapes.rules import layout, slicing
from ...analyses.shapes.rules.windows import Window, slide_within
from ..tf.shapes import tensors


def activated(rule: Rule) -> Rule:
    """For an op with a fused activation, which changes its contents and not its shape."""

    def with_activation(op: OpFacts) -> Fact | list[Fact]:
        found = rule(op)
        if isinstance(found, list) or op.word("fused_activation_function", "NONE") == "NONE":
            return found
        return Fact(found.shape)

    return with_activation


def concatenation(op: OpFacts) -> Fact:
    """Along `axis`."""
    return layout.concatenate(op, op.facts, op.number("axis"))


def gather(op: OpFacts) -> Fact:
    """The axis is an attribute."""
    return slicing.take(op, op[0], op[1], op.number("axis"), op.number("batch_dims", default=0))


def embedding_lookup(op: OpFacts) -> Fact:
    """The indices come first."""
    return slicing.take(op, op[1], op[0], 0)


def strided_slice(op: OpFacts) -> Fact:
    """With `offset`, each end counts from its begin."""
    if not op.flag("offset"):
        return tensors.strided_slice(op)
    same_length(op.contents(1), op.contents(2))
    ends = layout.vector([begin + length for begin, length in zip(op.contents(1), op.contents(2), strict=True)])
    return tensors.strided_slice(OpFacts(op.form, [op[0], op[1], ends, op[3]], op.results))


def fully_connected(op: OpFacts) -> Fact:
    """Unless the axes are kept, the input is read as rows that are as long as the weights'."""
    units, depth = op.shape(1, 2)
    if op.flag("keep_num_dims"):
        op.same((op.dim(0, -1), depth), "The contracted dimensions")
        return layout.with_dim(op.shape(0), -1, units)
    return Fact((floor_divide(product(op.shape(0)), depth), units))


def _slid(op: OpFacts, kernel: Sequence[Dim], channels: Dim) -> Fact:
    """The channels come last, and each spatial axis has its own attributes."""
    batch, *sizes, _ = op.shape(0, len(kernel) + 2)
    require(op.word("padding") in ("SAME", "VALID"))
    padding = None if op.word("padding") == "SAME" else 0
    windows = [
        Window(size, op.number(f"stride_{axis}"), op.number(f"dilation_{axis}_factor", default=1), padding)
        for axis, size in zip("dhw"[-len(kernel) :], kernel, strict=True)
    ]
    return Fact((batch, *slide_within(op, sizes, windows), channels))


def convolution(op: OpFacts) -> Fact:
    """The filter is `[O, H, W, I]`."""
    return _slid(op, op.shape(1, 4)[1:3], op.shape(1, 4)[0])


def depthwise_convolution(op: OpFacts) -> Fact:
    """The filter is `[1, H, W, O]`."""
    return _slid(op, op.shape(1, 4)[1:3], op.shape(1, 4)[3])


def convolution_3d(op: OpFacts) -> Fact:
    """The filter is `[D, H, W, I, O]`."""
    return _slid(op, op.shape(1, 5)[:3], op.shape(1, 5)[4])


def pool(op: OpFacts) -> Fact:
    """The window is given by attributes."""
    return _slid(op, (op.number("filter_height"), op.number("filter_width")), op.shape(0, 4)[3])


def recurrent(weights: int) -> Rule:
    """The input with as many features as this operand, the recurrent weights, takes back in."""
    return lambda op: layout.with_dim(op.shape(0), -1, op.shape(weights, 2)[1])


def dilate(op: OpFacts) -> Fact:
    """With padding between the elements of each axis."""
    rates = op.contents(1)
    return Fact(
        tuple(size + ramp(size - 1) * (rate - 1) for size, rate in zip(op.shape(0, len(rates)), rates, strict=True))
    )
