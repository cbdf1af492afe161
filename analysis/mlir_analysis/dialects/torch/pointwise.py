"""Shape rules for the ATen ops that work on each element, or that keep the shape of an operand."""

import operator
from functools import cache

from ...analyses.shapes import arithmetic
from ...analyses.shapes.expressions import UNKNOWN, Dim
from ...analyses.shapes.facts import Fact
from ...analyses.shapes.op_facts import OpFacts, Rule
from ...analyses.shapes.rules import elementwise, layout
from ...analyses.shapes.rules.elementwise import COMPARISONS, LOGIC, Scalar, broadcasting, like, logical, numeric
from .operands import aten, is_none, string

_LIKE_FIRST = """
    acos acosh alpha_dropout angle argsort asin asinh atan atanh batch_norm bernoulli bernoulli.Tensor bernoulli.p
    bucketize.Tensor ceil celu channel_shuffle clamp clamp_max clamp_min copy cos cosh cummax cummin cumprod cumsum
    deg2rad dequantize.self dequantize.tensor diagonal_scatter digamma dropout elu empty_like erf erfc erfinv exp exp2
    expm1 exponential fake_quantize_per_channel_affine fake_quantize_per_channel_affine_cachemask
    fake_quantize_per_tensor_affine fake_quantize_per_tensor_affine.tensor_qparams
    fake_quantize_per_tensor_affine_cachemask feature_dropout fill.Scalar fill.Tensor fix flip fliplr flipud floor frac
    gelu group_norm hardshrink hardsigmoid hardswish hardtanh imag index_add index_copy index_fill.int_Scalar
    index_fill.int_Tensor index_put index_put.hacked_twin instance_norm int_repr isfinite isinf isnan isneginf isposinf
    layer_norm leaky_relu lgamma log log10 log1p log2 log_sigmoid log_softmax.int logcumsumexp logit mish nan_to_num
    native_dropout normal_functional prelu quantize_per_channel quantize_per_tensor rad2deg rand_like randint_like
    randn_like random random.from real reciprocal relu relu6 renorm rms_norm roll round round.decimals rrelu rsqrt
    scatter.reduce scatter.src scatter.value scatter_add scatter_reduce.two select_scatter selu sgn sigmoid sign signbit
    silu sin sinc sinh slice_scatter as_strided_scatter softmax.int softplus softshrink sort special_expm1 sqrt square
    tan tanh threshold tril triu trunc uniform zero _index_put_impl _log_softmax _make_per_channel_quantized_tensor
    _make_per_tensor_quantized_tensor _safe_softmax _softmax _unsafe_index_put _unsafe_index_put.hacked_twin
    _log_softmax_backward_data _softmax_backward_data native_dropout_backward _fft_c2c elu_backward
"""
_TWO_OPERANDS = """
    atan2 bitwise_left_shift.Tensor bitwise_right_shift.Tensor clamp_max.Tensor clamp_min.Tensor complex copysign.Tensor
    div.Scalar div.Tensor float_power.Tensor_Tensor fmax fmin heaviside hypot isclose ldexp.Tensor lerp.Scalar logaddexp
    logaddexp2 logical_and logical_or logical_xor masked_fill.Scalar masked_fill.Tensor masked_scatter polar
    xlogy.Tensor __lshift__.Scalar __rshift__.Scalar gelu_backward hardtanh_backward leaky_relu_backward
    sigmoid_backward silu_backward tanh_backward threshold_backward
"""


def _on_first(count: int, rule: Rule) -> Rule:
    """Only so many operands have a part in the shape, and none that is `None`."""
    return lambda op: rule(op.with_operands([op[n] for n in range(count) if not is_none(op, n)]))


@cache
def _binary(scalar: Scalar) -> Rule:
    return _on_first(2, numeric(broadcasting, scalar))


def _divide(op: OpFacts) -> Fact | list[Fact]:
    mode = "" if is_none(op, 2) or not op.result.bits else string(op, 2)
    return _binary(arithmetic.floor_divide if mode == "floor" else arithmetic.truncate if mode else _lost)(op)


def _lost(first: Dim, second: Dim) -> Dim:
    return UNKNOWN


def _filled_like(element: int | None = None) -> Rule:
    """Without an element, the second operand is that."""
    return lambda op: layout.filled(op.shape(0), op.scalar(1) if element is None else element)


RULES: dict[str, Rule] = {
    f"{aten(_LIKE_FIRST)} prims.sqrt": like(),
    aten("alias alias_copy clone contiguous cpu cuda detach detach_copy lift_fresh_copy resolve_conj resolve_neg")
    + " prims.view_of tensor_static_info_cast": elementwise.forward,
    aten("_to_copy to.dtype to.dtype_layout to.other to.device to.prim_Device type_as _cast_Float _cast_Long")
    + " prims.convert_element_type": elementwise.convert,
    "aten.zeros_like": _filled_like(0),
    "aten.ones_like": _filled_like(1),
    "aten.full_like": _filled_like(),
    aten(_TWO_OPERANDS): _on_first(2, broadcasting()),
    aten("addcdiv addcmul clamp.Tensor lerp.Tensor"): _on_first(3, broadcasting()),
    aten("add.Tensor add.Scalar"): numeric(broadcasting, lambda a, b, alpha: a + alpha * b),
    aten("sub.Tensor sub.Scalar"): numeric(broadcasting, lambda a, b, alpha: a - alpha * b),
    aten("rsub.Tensor rsub.Scalar"): numeric(broadcasting, lambda a, b, alpha: b - alpha * a),
    aten("mul.Tensor mul.Scalar"): _binary(operator.mul),
    aten("div.Tensor_mode div.Scalar_mode"): _divide,
    aten("floor_divide floor_divide.Scalar"): _binary(arithmetic.floor_divide),
    aten("remainder.Tensor remainder.Scalar"): _binary(arithmetic.modulo),
    aten("fmod.Tensor fmod.Scalar"): _binary(arithmetic.remainder),
    aten("maximum max.other"): _binary(arithmetic.maximum),
    aten("minimum min.other"): _binary(arithmetic.minimum),
    aten("pow.Tensor_Tensor pow.Tensor_Scalar pow.Scalar"): _binary(elementwise.power),
    "aten.neg": numeric(broadcasting, operator.neg),
    aten("abs absolute"): numeric(broadcasting, arithmetic.absolute),
    **{aten(f"{name}.Tensor {name}.Scalar"): broadcasting(comparison) for name, comparison in COMPARISONS.items()},
    **{
        aten(f"bitwise_{name}.Tensor bitwise_{name}.Scalar __{name}__.Tensor __{name}__.Scalar"): logical(
            broadcasting, LOGIC[name]
        )
        for name in ("and", "or", "xor")
    },
    "aten.bitwise_not": logical(broadcasting, LOGIC["not"]),
    "aten.logical_not": broadcasting(lambda a: arithmetic.equal(a, 0)),
    aten("where.self where.Scalar where.ScalarOther where.ScalarSelf"): broadcasting(arithmetic.select),
}
