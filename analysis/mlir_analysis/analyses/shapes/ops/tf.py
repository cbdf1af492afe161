"""TensorFlow's ops. `tf.raw_ops` documents each."""

import operator
import re

from .. import arithmetic
from ..expressions import UNKNOWN, Dim, bounds, product, total
from ..facts import NOTHING, Fact, Shape, declared, truth
from ..op_facts import (
    OpFacts,
    Rule,
    UnknownError,
    axis_in,
    counted,
    integer,
    item,
    known,
    ranked,
    require,
    same_length,
    unknowns,
)
from ..rules import contraction, elementwise, layout, slicing
from ..rules.elementwise import ARITHMETIC, COMPARISONS, LOGIC, alike, broadcasting, like, same
from . import tf_images, tf_lists

_UNARY = """Acos Acosh Angle Asin Asinh AsString Atan Atanh BesselI0e BesselI1e Ceil CheckNumerics ComplexAbs Conj Cos
    Cosh Digamma Elu Erf Erfc Erfinv Exp Expm1 Floor Imag Inv Invert IsFinite IsInf IsNan LeakyRelu Lgamma Log Log1p
    LogSoftmax Ndtri PopulationCount Real Reciprocal Relu Relu6 Rint Round Rsqrt Selu Sigmoid Sin Sinh Softmax Softplus
    Softsign Sqrt Tan Tanh Bucketize Cholesky MatrixInverse FFT FFT2D FFT3D IFFT IFFT2D IFFT3D LRN LRNGrad
    StringLower StringUpper StringStrip StringLength StringToNumber StringToHashBucketFast StaticRegexReplace"""
_LIKE_FIRST = """ClipByValue Cumsum Cumprod CumulativeLogsumexp MatrixBandPart MatrixSetDiag MatrixSetDiagV2
    MatrixSetDiagV3 Roll ReverseSequence RandomShuffle TensorScatterUpdate TensorScatterAdd TensorScatterSub
    TensorScatterMin TensorScatterMax TensorStridedSliceUpdate InplaceUpdate InplaceAdd InplaceSub XlaDynamicUpdateSlice
    FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel QuantizeAndDequantize
    QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4 Dequantize CrossReplicaSum XlaAllReduce
    CollectiveReduce CollectiveReduceV2 CollectivePermute AdjustContrastv2 AdjustHue AdjustSaturation RGBToHSV HSVToRGB
    MaxPoolGrad MaxPoolGradV2 MaxPool3DGrad Cross XlaSort"""
_COPIES = "StopGradient PreventGradient Snapshot DeepCopy GuaranteeConst DebugIdentityV2 XlaSharding Print"
_GRADIENTS = """EluGrad InvGrad LeakyReluGrad ReciprocalGrad Relu6Grad ReluGrad RsqrtGrad SeluGrad SigmoidGrad
    SoftplusGrad SoftsignGrad SqrtGrad TanhGrad ApproximateEqual"""
_BINARY = """Atan2 BitwiseAnd BitwiseOr BitwiseXor Complex DivNoNan Igamma Igammac LeftShift MulNoNan NextAfter
    Polygamma RealDiv RightShift SquaredDifference Xdivy Xlog1py Xlogy Zeta"""
_SHAPED_BY_FIRST = """Empty RandomUniform RandomUniformInt RandomStandardNormal TruncatedNormal
    ParameterizedTruncatedNormal StatelessRandomUniform StatelessRandomUniformV2 StatelessRandomUniformInt
    StatelessRandomUniformIntV2 StatelessRandomUniformFullInt StatelessRandomUniformFullIntV2 StatelessRandomNormal
    StatelessRandomNormalV2 StatelessTruncatedNormal StatelessTruncatedNormalV2 StatelessRandomGammaV2
    StatelessRandomGammaV3 StatelessRandomBinomial StatelessRandomPoisson StridedSliceGrad AvgPoolGrad AvgPool3DGrad"""


def _equality(scalar: elementwise.Scalar) -> Rule:
    """Without `incompatible_shape_error`, shapes that do not broadcast give a scalar."""
    return lambda op: NOTHING if op.text("incompatible_shape_error") == "false" else broadcasting(scalar)(op)


def _select(op: OpFacts) -> Fact | list[Fact]:
    """The condition may be a scalar, or a vector that picks rows."""
    if op[0].shape in ((), op[1].shape):
        return elementwise.same_or_scalar(arithmetic.select, 0)(op)
    return Fact(op.same_shape(op.facts[1:]))


def _sum(*dims: Dim) -> Dim:
    return total(dims)


def _add_n(op: OpFacts) -> Fact | list[Fact]:
    return NOTHING if "variant" in op.result.element else same(_sum)(op)


def _filled_like(element: int) -> Rule:
    return lambda op: op[0] if op[0].parts else layout.filled(op.shape(0), element)


def _channel_axis(op: OpFacts) -> int:
    return 1 if op.word("data_format").startswith("NC") else -1


def _bias_add(op: OpFacts) -> Fact:
    shape, axis = op.shape(0), _channel_axis(op)
    return layout.with_dim(shape, axis, op.same((item(shape, axis), op.shape(1, 1)[0]), "The channels and the bias"))


def _batch_norm(op: OpFacts) -> list[Fact]:
    channels = Fact((op.dim(0, _channel_axis(op)),))
    return [Fact(op[0].shape), channels, channels]


def _reduction(combine: elementwise.Scalar | None = None, start: int | None = None) -> Rule:
    def rule(op: OpFacts) -> Fact:
        axes = op[1].contents
        if axes is None or not all(isinstance(axis, int) for axis in axes):
            return Fact(unknowns(len(op.shape(0)))) if op.flag("keep_dims") else NOTHING
        return contraction.reduce(op[0], op.constants(1), op.flag("keep_dims"), combine, start)

    return rule


def _strided_slice(op: OpFacts) -> Fact:
    masks = slicing.Masks(*(op.number(f"{name}_mask", default=0) for name in slicing.Masks._fields))
    return slicing.subscript(op, op[0], op.contents(1), op.contents(2), op.contents(3), masks)


def _pad(op: OpFacts) -> Fact:
    amounts = op[1].contents or unknowns(2 * len(op.shape(0)))
    fill: Dim = 0 if op.form.name == "tf.Pad" else UNKNOWN
    if len(op.facts) > 2:
        fill = op.scalar(2)
    return layout.pad(op[0], amounts[::2], amounts[1::2], fill=fill)


def _gather_nd(op: OpFacts, shape: Shape) -> Fact:
    return Fact((*op.shape(1)[:-1], *shape[known(op.dim(1, -1)) :]))


def _one_hot(op: OpFacts) -> Fact:
    axis = op.number("axis", default=-1)
    return layout.with_dim(ranked(layout.expand(op[0], axis)), axis, op.scalar(1))


def _variable(op: OpFacts) -> Fact:
    """What a handle's type says of its variable."""
    # `tensor<!tf_type.resource<tensor<4xf32>>>`
    subtype = re.search(r"\.resource\s*<(.*)>\s*>$", item(op.form.operand_types, 0) or "")
    return declared(subtype and subtype[1].strip()).fact


def _dynamic_stitch(op: OpFacts) -> Fact:
    half = len(op.facts) // 2
    if any(fact.contents is None for fact in op.facts[:half]):
        return Fact((UNKNOWN, *op.shape(half)[len(op.shape(0)) :]))
    indices = [index for operand in range(half) for index in op.constants(operand)]
    shape = (max(indices, default=-1) + 1, *op.shape(half)[len(op.shape(0)) :])
    if len(shape) > 1 or shape[0] != len(set(indices)):
        return Fact(shape)
    data = [each for operand in range(half) for each in op.contents(half + operand)]
    require(len(data) == len(indices) and min(indices, default=0) >= 0)
    elements = dict(zip(indices, data, strict=True))
    return layout.vector([elements[index] for index in range(len(elements))])


def _gradient_axes(op: OpFacts) -> list[Fact]:
    """The axes along which each of two shapes was broadcast."""
    shapes = op.contents(0), op.contents(1)
    if shapes[0] == shapes[1] and UNKNOWN not in shapes[0]:
        return [layout.vector([])] * 2
    padded = [(1,) * (max(map(len, shapes)) - len(shape)) + shape for shape in shapes]
    is_clear = [all(dim in (0, 1) or bounds(dim)[0] > 1 for dim in shape) for shape in padded]
    if not any(is_clear) or not any(map(arithmetic.differ, *padded)):
        raise UnknownError
    axes = [layout.vector([axis for axis, dim in enumerate(shape) if dim == 1]) for shape in padded]
    return [fact if clear else NOTHING for fact, clear in zip(axes, is_clear, strict=True)]


def _concat_offset(op: OpFacts) -> list[Fact]:
    shapes = [op.contents(operand) for operand in range(1, len(op.facts))]
    same_length(*shapes)
    axis, offsets = axis_in(op.constant(0), len(item(shapes, 0))), list[Fact]()
    start: Dim = 0
    for shape in shapes:
        offsets.append(layout.vector([start if n == axis else 0 for n in range(len(shape))]))
        start += shape[axis]
    return offsets


def _invert_permutation(op: OpFacts) -> Fact:
    order = op.constants(0)
    require(sorted(order) == list(range(len(order))))
    return layout.vector([order.index(axis) for axis in range(len(order))])


def _softmax_loss(op: OpFacts) -> list[Fact]:
    shape = elementwise.broadcast_shapes([op.shape(0), op.shape(1)])
    return [Fact(shape[:1]), Fact(shape)]


def _resource_gather(op: OpFacts) -> Fact:
    batch = op.number("batch_dims", default=0)
    return slicing.take(op, _variable(op), op[1], axis=batch, batch=batch)


def _set_difference(op: OpFacts) -> list[Fact]:
    kept = [(each, index) for index, each in enumerate(op.constants(0)) if each not in op.constants(1)]
    return [layout.vector([pair[side] for pair in kept]) for side in (0, 1)]


def _ensure_shape(op: OpFacts) -> Fact:
    """The shape is written as `#tf_type.shape<?x8>`."""
    sizes = op.search(r"\.shape<([\d?x]*)>")[1].split("x")
    wanted = Fact(tuple(integer(size) if size != "?" else UNKNOWN for size in sizes if size))
    return Fact(op.same_shape([op[0], wanted]), op[0].contents)


def _real_fft(count: int, is_inverse: bool) -> Rule:
    def rule(op: OpFacts) -> Fact:
        *lengths, last = counted(op.contents(1), count)
        halved = arithmetic.select(arithmetic.at_least(last, 1), last // 2 + 1, 0)
        return Fact((*op.shape(0)[:-count], *lengths, last if is_inverse else halved))

    return rule


def _diagonal(op: OpFacts) -> Fact:
    if op.facts[1:] and (op.constants(1), op.scalar(2), op.scalar(3)) != ([0], -1, -1):
        raise UnknownError
    return Fact((*op.shape(0), op.dim(0, -1)))


def _diagonal_part(op: OpFacts) -> Fact:
    if op.facts[1:] and op.constants(1) != [0]:
        raise UnknownError
    return Fact((*op.shape(0)[:-2], arithmetic.minimum(op.dim(0, -2), op.dim(0, -1))))


_OPS: dict[str, Rule] = {
    f"{_UNARY} {_LIKE_FIRST}": like(),
    _GRADIENTS: same(),
    _BINARY: broadcasting(),
    _SHAPED_BY_FIRST: lambda op: Fact(op.contents(0)),
    _COPIES: elementwise.forward,
    "Const HostConst": layout.constant,
    "Cast": elementwise.convert,
    "Bitcast": elementwise.bitcast,
    "Add AddV2": broadcasting(operator.add),
    "Sub": broadcasting(operator.sub),
    "Mul": broadcasting(operator.mul),
    "Div TruncateDiv": broadcasting(arithmetic.truncate),
    "Mod TruncateMod": broadcasting(arithmetic.remainder),
    "FloorDiv": broadcasting(arithmetic.floor_divide),
    "FloorMod": broadcasting(arithmetic.modulo),
    "Maximum": broadcasting(arithmetic.maximum),
    "Minimum": broadcasting(arithmetic.minimum),
    "Pow": broadcasting(elementwise.power),
    "Neg": same(operator.neg),
    "Abs": same(ARITHMETIC["abs"]),
    "Sign": same(ARITHMETIC["sign"]),
    "Square": same(lambda a: a * a),
    "AddN": _add_n,
    "Equal": _equality(COMPARISONS["eq"]),
    "NotEqual": _equality(COMPARISONS["ne"]),
    "Less": broadcasting(COMPARISONS["lt"]),
    "LessEqual": broadcasting(COMPARISONS["le"]),
    "Greater": broadcasting(COMPARISONS["gt"]),
    "GreaterEqual": broadcasting(COMPARISONS["ge"]),
    "LogicalAnd": broadcasting(LOGIC["and"]),
    "LogicalOr": broadcasting(LOGIC["or"]),
    "LogicalNot": same(LOGIC["not"]),
    "ToBool": lambda op: layout.scalar(truth(op[0])),
    "Select": _select,
    "SelectV2": broadcasting(arithmetic.select),
    "BiasAdd BiasAddV1": _bias_add,
    "BiasAddGrad": lambda op: Fact((op.dim(0, _channel_axis(op)),)),
    "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 _FusedBatchNormEx": _batch_norm,
    "FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3": _batch_norm,
    "Shape ShapeN": lambda op: [layout.shape_of(fact) for fact in op.facts],
    "Size": lambda op: layout.scalar(product(op[0].shape) if op[0].shape is not None else UNKNOWN),
    "Rank": lambda op: layout.scalar(len(op[0].shape) if op[0].shape is not None else UNKNOWN),
    "EnsureShape": _ensure_shape,
    "Fill": lambda op: layout.filled(op.contents(0), op.scalar(1)),
    "ZerosLike": _filled_like(0),
    "OnesLike": _filled_like(1),
    "Range": lambda op: layout.arange(op.scalar(0), op.scalar(1), op.scalar(2)),
    "LinSpace": lambda op: Fact((op.scalar(2),)),
    "Reshape": lambda op: layout.reshape_inferring(op[0], op.contents(1)),
    "ExpandDims": lambda op: layout.expand(op[0], op.constant(1)),
    "Squeeze": lambda op: layout.squeeze(op, op[0], op.numbers("squeeze_dims", default=())),
    "Transpose ConjugateTranspose": lambda op: layout.transpose(op[0], op.constants(1)),
    "ReverseV2": lambda op: layout.reverse(op[0], op.constants(1) if op[0].contents else ()),
    "BroadcastTo": lambda op: layout.broadcast_to(op[0], op.contents(1)),
    "BroadcastArgs": lambda op: layout.vector(elementwise.broadcast_shapes([op.contents(0), op.contents(1)])),
    "BroadcastGradientArgs": _gradient_axes,
    "Tile": lambda op: layout.tile(op[0], op.contents(1)),
    "Pad PadV2 MirrorPad": _pad,
    "Pack": lambda op: layout.stack(op, op.facts, op.number("axis", default=0)),
    "Concat": lambda op: layout.concatenate(op, op.facts[1:], op.constant(0)),
    "ConcatV2": lambda op: layout.concatenate(op, op.facts[:-1], op.constant(-1)),
    "ConcatOffset": _concat_offset,
    "Unpack": lambda op: slicing.unstack(op, op[0], op.number("axis", default=0), len(op.results)),
    "Split": lambda op: slicing.split_evenly(op, op[1], op.constant(0), len(op.results)),
    "SplitV": lambda op: slicing.split_inferring(op, op[0], op.constant(2), op.contents(1)),
    "Slice": lambda op: slicing.sized(op[0], op.contents(1), op.contents(2)),
    "StridedSlice": _strided_slice,
    "XlaDynamicSlice": lambda op: Fact(op.contents(2)),
    "Gather": lambda op: slicing.take(op, op[0], op[1], 0),
    "GatherV2": lambda op: slicing.take(op, op[0], op[1], op.constant(2), op.number("batch_dims", default=0)),
    "GatherNd": lambda op: _gather_nd(op, op.shape(0)),
    "ScatterNd": lambda op: Fact(op.contents(2)),
    "SparseToDense": lambda op: Fact(op.contents(1)),
    "DynamicStitch ParallelDynamicStitch": _dynamic_stitch,
    "DynamicPartition": lambda op: Fact((UNKNOWN, *op.shape(0)[len(op.shape(1)) :])),
    "InvertPermutation": _invert_permutation,
    "ListDiff": _set_difference,
    "OneHot": _one_hot,
    "Where": lambda op: Fact((UNKNOWN, len(op.shape(0)))),
    "Unique": lambda op: [Fact((UNKNOWN,)), Fact(op[0].shape)],
    "TopKV2": lambda op: layout.with_dim(op.shape(0), -1, op.scalar(1)),
    "InTopKV2 LowerBound UpperBound MatrixSolve": like(1),
    "XlaVariadicSort XlaOptimizationBarrier": alike,
    "Multinomial StatelessMultinomial": lambda op: Fact((op.shape(0, 2)[0], op.scalar(1))),
    "Sum": _reduction(operator.add, 0),
    "Prod": _reduction(operator.mul, 1),
    "Max": _reduction(arithmetic.maximum),
    "Min": _reduction(arithmetic.minimum),
    "All": _reduction(LOGIC["and"], 1),
    "Any": _reduction(LOGIC["or"], 0),
    "Mean EuclideanNorm ArgMax ArgMin": _reduction(),
    "L2Loss": lambda op: Fact(()),
    "UnsortedSegmentSum UnsortedSegmentProd UnsortedSegmentMax UnsortedSegmentMin": lambda op: Fact(
        (op.scalar(2), *op.shape(0)[len(op.shape(1)) :])
    ),
    """SegmentSum SegmentProd SegmentMean SegmentMax SegmentMin SparseSegmentSum SparseSegmentMean
    SparseSegmentSqrtN""": lambda op: layout.with_dim(op.shape(0), 0, UNKNOWN),
    "SoftmaxCrossEntropyWithLogits": _softmax_loss,
    "SparseSoftmaxCrossEntropyWithLogits": lambda op: [Fact(op.shape(0, 2)[:1]), Fact(op.shape(0, 2))],
    "MatMul _FusedMatMul": lambda op: contraction.matmul(
        op, op.shape(0, 2), op.shape(1, 2), op.flag("transpose_a"), op.flag("transpose_b")
    ),
    "BatchMatMul BatchMatMulV2 BatchMatMulV3": lambda op: contraction.matmul(
        op, op.shape(0), op.shape(1), op.flag("adj_x"), op.flag("adj_y")
    ),
    "Einsum XlaEinsum": lambda op: contraction.einsum(op, op.word("equation")),
    "Diag": lambda op: Fact(op.shape(0) * 2),
    "DiagPart": lambda op: Fact(op.shape(0)[: len(op.shape(0)) // 2]),
    "MatrixDiag MatrixDiagV2 MatrixDiagV3": _diagonal,
    "MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3": _diagonal_part,
    "MatrixDeterminant LogMatrixDeterminant": lambda op: Fact(op.shape(0)[:-2]),
    "MatrixTriangularSolve": lambda op: Fact(
        (*elementwise.broadcast_shapes([op.shape(0)[:-2], op.shape(1)[:-2]]), *op.shape(1)[-2:])
    ),
    "RFFT": _real_fft(1, is_inverse=False),
    "RFFT2D": _real_fft(2, is_inverse=False),
    "RFFT3D": _real_fft(3, is_inverse=False),
    "IRFFT": _real_fft(1, is_inverse=True),
    "IRFFT2D": _real_fft(2, is_inverse=True),
    "IRFFT3D": _real_fft(3, is_inverse=True),
    "ReadVariableOp": _variable,
    "VariableShape": lambda op: layout.shape_of(_variable(op)),
    "ResourceGather": _resource_gather,
    "ResourceGatherNd": lambda op: _gather_nd(op, ranked(_variable(op))),
}

RULES = {"tf": _OPS | tf_lists.RULES | tf_images.RULES}
