"""Shape rules for ONNX's reductions, matrix products, convolutions, pooling and other layers."""

import operator

from ...analyses.shapes import arithmetic
from ...analyses.shapes.expressions import UNKNOWN, product
from ...analyses.shapes.facts import Fact, Shape
from ...analyses.shapes.op_facts import OpFacts, Rule, axis_in, counted, item, ranked, require
from ...analyses.shapes.rules import axes, constants, contraction, layers, layout, reals
from ...analyses.shapes.rules.elementwise import Scalar
from ...analyses.shapes.rules.windows import Window, slide_within
from . import node
from .tensors import with_dims


def _reduce(combine: Scalar | None = None) -> Rule:
    def rule(op: OpFacts) -> Fact:
        along = node.axes(op, 1) or ([] if node.number(op, "noop_with_empty_axes", 0) else range(len(op.shape(0))))
        return contraction.reduce(op[0], along, bool(node.number(op, "keepdims", 1)), combine)

    return rule


def _arg_extreme(op: OpFacts) -> Fact:
    return contraction.reduce(op[0], [node.number(op, "axis", 0)], bool(node.number(op, "keepdims", 1)))


def _gemm(op: OpFacts) -> Fact:
    flips = [bool(node.number(op, name, 0)) for name in ("transA", "transB")]
    return contraction.matmul(op, op.shape(0, 2), op.shape(1, 2), *flips)


def _windows(op: OpFacts, kernel: Shape) -> list[Window]:
    """From `strides`, `dilations`, `ceil_mode`, and `auto_pad` or else `pads`."""
    count, mode = len(kernel), node.word(op, "auto_pad", "NOTSET")
    strides, dilations = (counted(node.numbers(op, name, [1] * count), count) for name in ("strides", "dilations"))
    if mode in ("SAME_UPPER", "SAME_LOWER"):
        return list(map(Window, kernel, strides, dilations, [None] * count))
    require(mode in ("NOTSET", "VALID"))
    pads = counted(node.numbers(op, "pads", [0] * 2 * count), 2 * count)
    # The two must not come together, and implementations differ on which wins.
    require(mode == "NOTSET" or not any(pads))
    windows = list(map(Window, kernel, strides, dilations, map(operator.add, pads, pads[count:])))
    if not node.number(op, "ceil_mode", 0):
        return windows
    return list(map(layers.rounding_up, windows, pads, pads[count:]))


def _kernel(op: OpFacts, operand: int) -> Shape:
    """The weights' shape, which `kernel_shape` may tell more of."""
    if not node.has(op, "kernel_shape"):
        return op.shape(operand)
    space = node.numbers(op, "kernel_shape")
    return (*op.shape(operand, 2 + len(space))[:2], *space)


def _convolution(weights: int) -> Rule:
    def rule(op: OpFacts) -> Fact:
        kernel = _kernel(op, weights)
        return layers.convolution(
            op, op.shape(0, len(kernel)), kernel, _windows(op, kernel[2:]), node.number(op, "group", 1)
        )

    return rule


def _transposed_convolution(op: OpFacts) -> Fact:
    kernel = _kernel(op, 1)
    windows = _windows(op, kernel[2:])
    extras = counted(node.numbers(op, "output_padding", [0] * len(windows)), len(windows))
    if any(window.padding is None for window in windows):
        # Implementations differ where the padding that `SAME` needs would be negative, and on `output_padding`.
        require(not any(extras) and all(arithmetic.is_size(layers.span(each) - each.stride) for each in windows))
    else:
        windows = [
            each._replace(padding=(each.padding or 0) - extra) for each, extra in zip(windows, extras, strict=True)
        ]
    result = layers.transposed_convolution(op, op.shape(0, len(kernel)), kernel, windows, node.number(op, "group", 1))
    return layers.resized(ranked(result), node.numbers(op, "output_shape", ())[-len(windows) :])


def _pool(op: OpFacts) -> Fact:
    """Unlike a convolution, it may give an empty result for a window that does not fit."""
    kernel = tuple(node.numbers(op, "kernel_shape"))
    shape, windows = op.shape(0, 2 + len(kernel)), _windows(op, kernel)
    sizes = slide_within(op, shape[2:], windows)
    written = op.result.fact.shape
    if node.number(op, "ceil_mode", 0) and written and len(written) == len(shape):
        # Before opset 22, shape inference also counted a last window that starts in the padding.
        sizes = [
            old if isinstance(old, int) and size in (old - 1, old) else size
            for size, old in zip(sizes, written[2:], strict=True)
        ]
    return layers.resized(shape, sizes)


def _unpool(op: OpFacts) -> Fact:
    if node.is_given(op, 2):
        return Fact(op.contents(2))
    kernel = tuple(node.numbers(op, "kernel_shape"))
    shape = op.shape(0, 2 + len(kernel))
    return layers.resized(shape, layers.spread(shape[2:], _windows(op, kernel)))


def _resize(op: OpFacts) -> Fact:
    """The operands are `X, scales` up to opset 10, and then `X, roi, scales, sizes`. An unused one may be empty."""
    if node.is_given(op, 3) and op[3].shape != (0,):
        require(node.word(op, "keep_aspect_ratio_policy", "stretch") == "stretch")
        return with_dims(op, op.contents(3))
    if node.has(op, "scales"):
        written = op.attribute(node.key(op.form, "scales"))
        scales = reals.reals_in(constants.of_numbers((len(written),), written)) if isinstance(written, tuple) else []
    else:
        scales = reals.reals_in(op[1 if len(op.facts) == 2 else 2])
    # Implementations differ on whether the region of interest scales the result.
    if not scales or node.word(op, "coordinate_transformation_mode") == "tf_crop_and_resize":
        return Fact((UNKNOWN,) * len(op.shape(0)))
    shape = op.shape(0) if node.has(op, "axes") else op.shape(0, len(scales))
    along = counted(node.numbers(op, "axes", range(len(scales))), len(scales))
    return with_dims(
        op, [reals.scaled(item(shape, axis), scale, in_f32=True) for axis, scale in zip(along, scales, strict=True)]
    )


def _layer_norm(op: OpFacts) -> list[Fact]:
    """The result, then statistics, which have a 1 for each axis from `axis` on."""
    shape = op.shape(0)
    statistics = layers.resized(shape, [1] * (len(shape) - axis_in(node.number(op, "axis", -1), len(shape))))
    return [Fact(shape), statistics, statistics]


def _recurrent(op: OpFacts) -> list[Fact]:
    """The output at each step, then the last states."""
    first, second, _ = op.shape(0, 3)
    directions = 2 if node.word(op, "direction") == "bidirectional" else 1
    hidden = node.number(op, "hidden_size") if node.has(op, "hidden_size") else op.shape(2, 3)[2]
    if node.number(op, "layout", 0):
        return [Fact((first, second, directions, hidden)), *[Fact((first, directions, hidden))] * 2]
    return [Fact((first, directions, second, hidden)), *[Fact((directions, second, hidden))] * 2]


def _attention(op: OpFacts) -> list[Fact]:
    """The output, the keys and the values with those of the past, and the scores."""
    rank = len(op.shape(0))
    heads = ("q_num_heads", "kv_num_heads", "kv_num_heads")
    query, key, value = (op.shape(n, 4) if rank == 4 else _by_head(op, n, heads[n]) for n in range(3))
    length = key[2] + (op.shape(4, 4)[2] if node.is_given(op, 4) else 0)
    output = (*query[:3], value[3]) if rank == 4 else (query[0], query[2], query[1] * value[3])
    present = [layout.with_dim(each, 2, length) for each in (key, value)]
    return [Fact(output), *present, Fact((*query[:3], length))]


def _by_head(op: OpFacts, operand: int, attribute: str) -> Shape:
    """`[batch, length, heads * size]` as `[batch, heads, length, size]`."""
    batch, length, width = op.shape(operand, 3)
    heads = node.number(op, attribute)
    return batch, heads, length, axes.divided(op, width, heads)


def _loss(op: OpFacts) -> list[Fact]:
    return [Fact(op[1].shape if node.word(op, "reduction", "mean") == "none" else ()), Fact(op[0].shape)]


def _dft(op: OpFacts) -> Fact:
    """The axis is an operand since opset 20, and its default was 1 before. The last axis holds the complex parts."""
    shape = op.shape(0)
    require(node.is_given(op, 2) or node.has(op, "axis") or len(shape) == 3)
    axis = op.constant(2) if node.is_given(op, 2) else node.number(op, "axis", 1)
    length = op.scalar(1) if node.is_given(op, 1) else item(shape, axis)
    is_onesided = node.number(op, "onesided", 0)
    require(not (is_onesided and node.number(op, "inverse", 0)))
    return layout.with_dim((*shape[:-1], 2), axis, length // 2 + 1 if is_onesided else length)


def _stft(op: OpFacts) -> Fact:
    size = op.scalar(3) if node.is_given(op, 3) else op.shape(2, 1)[0]
    [frames] = layers.slide_inside(op, [op.dim(0, 1)], [Window(size, op.scalar(1))])
    return Fact((op.dim(0, 0), frames, size // 2 + 1 if node.number(op, "onesided", 1) else size, 2))


def _roi_align(op: OpFacts) -> Fact:
    sizes = [node.number(op, name, 1) for name in ("output_height", "output_width")]
    return Fact((op.shape(1, 2)[0], op.shape(0, 4)[1], *sizes))


def _affine_grid(op: OpFacts) -> Fact:
    sizes = op.contents(1)
    return Fact((item(sizes, 0), *sizes[2:], len(sizes) - 2))


def _col2im(op: OpFacts) -> Fact:
    batch, columns, _ = op.shape(0, 3)
    return Fact((batch, arithmetic.floor_divide(columns, product(op.contents(2))), *op.contents(1)))


RULES: dict[str, Rule] = {
    "ReduceSum ReduceSumV11": _reduce(operator.add),
    "ReduceProd ReduceProdV13": _reduce(operator.mul),
    "ReduceMax ReduceMaxV13 ReduceMaxV18": _reduce(arithmetic.maximum),
    "ReduceMin ReduceMinV13 ReduceMinV18": _reduce(arithmetic.minimum),
    " ".join(
        f"Reduce{kind} Reduce{kind}V13" for kind in ("L1", "L2", "LogSum", "LogSumExp", "Mean", "SumSquare")
    ): _reduce(),
    "ArgMax ArgMin": _arg_extreme,
    "MatMul MatMulInteger": lambda op: layers.matmul(op, op.shape(0), op.shape(1)),
    "QLinearMatMul": lambda op: layers.matmul(op, op.shape(0), op.shape(3)),
    "Gemm": _gemm,
    "Einsum": lambda op: contraction.einsum(op, node.word(op, "equation"), broadcasts=True),
    "Det": lambda op: Fact(op.shape(0)[:-2]),
    "Conv ConvInteger DeformConv": _convolution(1),
    "QLinearConv": _convolution(3),
    "ConvTranspose": _transposed_convolution,
    "AveragePool LpPool MaxPool MaxPoolSingleOut": _pool,
    "GlobalAveragePool GlobalLpPool GlobalMaxPool": lambda op: contraction.reduce(
        op[0], range(2, len(op.shape(0))), True
    ),
    "MaxUnpool": _unpool,
    "Resize ResizeV10 ResizeV11 ResizeV13 ResizeV18 Upsample UpsampleV7": _resize,
    "GridSample GridSampleV16": lambda op: layers.sampled(op.shape(0), op.shape(1)),
    "AffineGrid": _affine_grid,
    "RoiAlign": _roi_align,
    "Col2Im": _col2im,
    "BatchNormalization": lambda op: [Fact(op[0].shape), *[Fact(op[3].shape)] * 4],
    "LayerNormalization RMSLayerNormalization": _layer_norm,
    "GRU LSTM RNN": _recurrent,
    "Attention": _attention,
    "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss": _loss,
    "DFT DFTV17": _dft,
    "STFT": _stft,
}
