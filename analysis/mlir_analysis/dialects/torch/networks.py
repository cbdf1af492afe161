"""Shape rules for ATen's convolutions, pooling, resizing, norms, recurrent layers and Fourier transforms."""

from ...analyses.shapes.arithmetic import floor_divide
from ...analyses.shapes.expressions import UNKNOWN, Dim, product
from ...analyses.shapes.facts import Fact
from ...analyses.shapes.op_facts import OpFacts, Rule, counted, item, ranked, require
from ...analyses.shapes.rules import layers, layout, reals
from ...analyses.shapes.rules.elementwise import like
from ...analyses.shapes.rules.windows import Window
from .operands import aten, flag, is_none, members, optional, per_axis

# Their other results are empty on some devices.
_NORMS = """
    native_batch_norm _native_batch_norm_legit _native_batch_norm_legit.no_stats _native_batch_norm_legit_functional
    _native_batch_norm_legit_no_training _fused_rms_norm _weight_norm _weight_norm_interface log_sigmoid_forward
"""
# Their second operand is the forward op's first.
_GRADIENTS = """
    avg_pool2d_backward avg_pool3d_backward max_pool2d_with_indices_backward max_pool3d_with_indices_backward
    _adaptive_avg_pool2d_backward _adaptive_avg_pool3d_backward nll_loss_backward nll_loss2d_backward
"""


def _convolve(op: OpFacts, dilation: int, groups: int, output_padding: int | None = None) -> Fact:
    """Takes the numbers of some operands. A transposed convolution has `output_padding`. The batch may be left out."""
    kernel = op.shape(1)
    count, is_batched = len(kernel) - 2, op[0].shape is None or len(op.shape(0)) == len(kernel)
    image = op.shape(0, len(kernel)) if is_batched else (1, *op.shape(0))
    require(count > 0)
    if isinstance(mode := op[4].literal, str):
        require(mode in ("same", "valid"))
        paddings: list[Dim | None] = [None if mode == "same" else 0] * count
    else:
        extras = (0,) * count if output_padding is None else per_axis(op, output_padding, count, (0,))
        paddings = [2 * side - extra for side, extra in zip(per_axis(op, 4, count), extras, strict=True)]
    windows = list(map(Window, kernel[2:], per_axis(op, 3, count), per_axis(op, dilation, count), paddings))
    layer = layers.convolution if output_padding is None else layers.transposed_convolution
    return Fact(ranked(layer(op, image, kernel, windows, op.scalar(groups)))[0 if is_batched else 1 :])


def _pool(count: int, is_dilated: bool) -> Rule:
    """Over the last `count` axes. The operands are the kernel, stride, padding, maybe dilation, and `ceil_mode`."""

    def rule(op: OpFacts) -> Fact:
        kernel, sides = per_axis(op, 1, count), per_axis(op, 3, count, (0,))
        dilations = per_axis(op, 4, count, (1,)) if is_dilated else (1,) * count
        windows = list(map(Window, kernel, per_axis(op, 2, count, kernel), dilations, [2 * side for side in sides]))
        if flag(op, 5 if is_dilated else 4):
            windows = list(map(layers.rounding_up, windows, sides, sides))
        return layers.resized(op.shape(0), layers.slide_inside(op, op.shape(0)[-count:], windows))

    return rule


def _to_sizes(op: OpFacts) -> Fact:
    """The second operand lists the last dimensions."""
    return layers.resized(op.shape(0), op.contents(1))


def _adaptive_pool(count: int) -> Rule:
    return lambda op: layers.resized(op.shape(0), per_axis(op, 1, count))


def _interpolate(scales: int) -> Rule:
    """To a list of sizes, or else by the list of factors that is operand `scales`."""

    def rule(op: OpFacts) -> Fact:
        space = op.shape(0)[2:]
        if not is_none(op, 1):
            return layers.resized(op.shape(0), per_axis(op, 1, len(space)))
        factors = [factor for member in members(op, scales) for factor in reals.reals_in(member)]
        return layers.resized(op.shape(0), list(map(reals.scaled, space, counted(factors, len(space)))))

    return rule


def _im2col(op: OpFacts) -> Fact:
    kernel, dilations, sides, strides = (per_axis(op, operand, 2) for operand in range(1, 5))
    windows = list(map(Window, kernel, strides, dilations, [2 * side for side in sides]))
    places = layers.slide_inside(op, op.shape(0)[-2:], windows)
    return Fact((*op.shape(0)[:-3], op.dim(0, -3) * product(kernel), product(places)))


def _col2im(op: OpFacts) -> Fact:
    channels = floor_divide(op.dim(0, -2), product(per_axis(op, 2, 2)))
    return Fact((*op.shape(0)[:-2], channels, *per_axis(op, 1, 2)))


def _layer_norm(op: OpFacts) -> list[Fact]:
    """The result, the mean and the reciprocal deviation."""
    return [Fact(op.shape(0)), *[layers.resized(op.shape(0), [1] * len(op.contents(1)))] * 2]


def _recurrent(op: OpFacts) -> list[Fact]:
    """`lstm`, `gru` and `rnn_tanh`. The state is `[layers * directions, batch, size]`, and `lstm` has a list of two."""
    states = [Fact(ranked(each, 3)) for each in (members(op, 1) if op[1].parts else [op[1]])]
    width = ranked(states[0])[2] * (2 if flag(op, 7) else 1)
    return [layers.resized(op.shape(0, 3), [width]), *states]


def _fft(op: OpFacts, is_halved: bool = False) -> Fact:
    """The operands are the length, if that is to differ, and the axis."""
    axis, length = op.constant(2), optional(op, 1)
    length = op.dim(0, axis) if length is None else length
    return layout.with_dim(op.shape(0), axis, length // 2 + 1 if is_halved else length)


def _inverse_real_fft(op: OpFacts) -> Fact:
    return layout.with_dim(op.shape(0), axis := op.constant(2), 2 * op.dim(0, axis) - 2) if is_none(op, 1) else _fft(op)


def _real_fft(op: OpFacts) -> Fact:
    """`_fft_r2c` halves the last of the axes that it lists."""
    axis = item(op.constants(1), -1)
    return layout.with_dim(op.shape(0), axis, op.dim(0, axis) // 2 + 1 if flag(op, 3) else op.dim(0, axis))


def _embedding_bag(op: OpFacts) -> list[Fact]:
    """One row for each offset, but for a last one that only marks the end."""
    return [Fact((op.shape(2, 1)[0] - flag(op, 7), op.shape(0, 2)[1]))]


def _stft(has_center: bool) -> Rule:
    """Gives `[batch, frequencies, frames]`. What the flags that are `None` stand for rests on the element types."""

    def rule(op: OpFacts) -> Fact:
        size, hop, onesided = op.scalar(1), optional(op, 2), 8 if has_center else 6
        window = Window(
            size, size // 4 if hop is None else hop, padding=2 * (size // 2) if has_center and flag(op, 5) else 0
        )
        [frames] = layers.slide_inside(op, [op.dim(0, -1)], [window])
        frequencies = UNKNOWN if is_none(op, onesided) else size // 2 + 1 if flag(op, onesided) else size
        return Fact((*op.shape(0)[:-1], frequencies, frames, *([] if op.constant(onesided + 1) else [2])))

    return rule


def _in_each_rank(names: str) -> str:
    """`avg_pool{}d` stands for `avg_pool1d`, `avg_pool2d` and `avg_pool3d`."""
    return aten(" ".join(names.replace("{}", rank) for rank in "123"))


RULES: dict[str, Rule] = {
    aten("convolution _convolution _convolution.deprecated"): lambda op: _convolve(
        op, 5, 8, 7 if flag(op, 6) else None
    ),
    _in_each_rank("conv{}d conv{}d.padding"): lambda op: _convolve(op, 5, 6),
    aten("conv_transpose1d conv_transpose2d.input conv_transpose3d.input"): lambda op: _convolve(op, 7, 6, 5),
    **{aten(f"max_pool{n}d max_pool{n}d_with_indices"): _pool(n, is_dilated=True) for n in (1, 2, 3)},
    **{f"aten.avg_pool{n}d": _pool(n, is_dilated=False) for n in (1, 2, 3)},
    **{
        aten(f"adaptive_avg_pool{n}d _adaptive_avg_pool{n}d adaptive_max_pool{n}d"): _adaptive_pool(n)
        for n in (1, 2, 3)
    },
    aten("max_unpool2d max_unpool3d"): lambda op: layers.resized(op.shape(0), op.contents(2)),
    _in_each_rank("upsample_nearest{}d _upsample_nearest_exact{}d"): _to_sizes,
    aten("upsample_linear1d upsample_bilinear2d upsample_bicubic2d upsample_trilinear3d"): _to_sizes,
    aten("_upsample_bilinear2d_aa _upsample_bicubic2d_aa"): _to_sizes,
    _in_each_rank("upsample_nearest{}d.vec _upsample_nearest_exact{}d.vec")
    + " aten.__interpolate.size_list_scale_list": _interpolate(2),
    aten("upsample_linear1d.vec upsample_bilinear2d.vec upsample_bicubic2d.vec upsample_trilinear3d.vec"): _interpolate(
        3
    ),
    aten("grid_sampler grid_sampler_2d grid_sampler_3d"): lambda op: layers.sampled(op.shape(0), op.shape(1)),
    "aten.im2col": _im2col,
    "aten.col2im": _col2im,
    "aten.native_layer_norm": _layer_norm,
    "aten.native_group_norm": lambda op: [Fact(op[0].shape), *[Fact((op.scalar(3), op.scalar(6)))] * 2],
    aten(_NORMS): lambda op: [Fact(op[0].shape)],
    aten("lstm.input gru.input rnn_tanh.input rnn_relu.input"): _recurrent,
    aten("fft_fft fft_ifft"): _fft,
    "aten.fft_rfft": lambda op: _fft(op, is_halved=True),
    "aten.fft_irfft": _inverse_real_fft,
    "aten._fft_r2c": _real_fft,
    "aten._fft_c2r": lambda op: layout.with_dim(op.shape(0), item(op.constants(1), -1), op.scalar(3)),
    aten("_embedding_bag _embedding_bag_forward_only embedding_bag embedding_bag.padding_idx"): _embedding_bag,
    "aten.embedding_dense_backward": lambda op: Fact((op.scalar(2), op.dim(0, -1))),
    "aten.convolution_backward": lambda op: [Fact(op[1].shape), Fact(op[2].shape)],
    "aten.stft": _stft(has_center=False),
    "aten.stft.center": _stft(has_center=True),
    aten(_GRADIENTS): like(1),
    aten("native_layer_norm_backward native_batch_norm_backward native_group_norm_backward"): lambda op: [
        Fact(op[1].shape)
    ],
}
