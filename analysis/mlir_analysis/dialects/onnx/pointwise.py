"""Shape rules for the ONNX operators that work on each element, or that keep the shape of an operand."""

import operator
from functools import reduce

from ...analyses.shapes import arithmetic
from ...analyses.shapes.facts import Fact
from ...analyses.shapes.op_facts import OpFacts, Rule
from ...analyses.shapes.rules import elementwise, reals
from ...analyses.shapes.rules.elementwise import COMPARISONS, LOGIC, Scalar, broadcasting, like
from . import node

_LIKE_FIRST = """
    Acos Acosh Asin Asinh Atan Atanh BatchNormalizationInferenceMode Bernoulli BitwiseNot Celu Cos Cosh CumProd CumSum
    DequantizeLinear Dropout Elu Erf Exp EyeLike Gelu GroupNormalization GroupNormalizationV18 HardSigmoid HardSwish
    Hardmax InstanceNormalization IsInf IsNaN LRN LayoutTransform LeakyRelu Log LogSoftmax LpNormalization
    MeanVarianceNormalization Mish PRelu QuantizeLinear RMSNormalization RandomNormalLike RandomUniformLike Reciprocal
    Relu ReverseSequence RotaryEmbedding Round Scatter ScatterElements ScatterND Selu Shrink Sigmoid Sign Sin Sinh
    Softmax SoftmaxV11 Softplus Softsign Swish Tan Tanh TensorScatter ThresholdedRelu Trilu
    Expm1 Log1p LogCumSumExp
"""


def _binary(rule: Rule) -> Rule:
    """Before opset 7, `broadcast = 1` fitted the second operand to the first, from any axis on."""
    return lambda op: Fact(op[0].shape) if node.number(op, "broadcast", 0) else rule(op)


def _arithmetic(on_integers: Scalar, on_reals: reals.Operation) -> Rule:
    rule = _binary(broadcasting(on_integers))

    def with_reals(op: OpFacts) -> Fact | list[Fact]:
        result = rule(op)
        if op.result.bits or not isinstance(result, Fact) or not reals.is_followed(op.result):
            return result
        return reals.combine(on_reals, result.shape, op[0], op[1])

    return with_reals


def _variadic(scalar: Scalar) -> Rule:
    return broadcasting(lambda first, *rest: reduce(scalar, rest, first))


def _rounding(rounding: reals.Rounding) -> Rule:
    return lambda op: reals.to_float(reals.rounded(op[0], rounding))


def _cast(op: OpFacts) -> Fact:
    if reals.is_followed(op.result):
        return reals.to_float(op[0])
    if op.result.bits > 1 and op[0].contents is None:
        return reals.rounded(op[0], reals.TRUNCATION)
    return elementwise.convert(op)


def _clip(op: OpFacts) -> Fact:
    """Since opset 11 the bounds are operands. Before, there was no `Clip` of integers."""
    contents = op[0].contents
    for operand, limit in (1, arithmetic.maximum), (2, arithmetic.minimum):
        if contents and node.is_given(op, operand):
            contents = tuple(limit(each, op.scalar(operand)) for each in contents)
    return Fact(op[0].shape, contents)


def _modulo(op: OpFacts) -> Fact | list[Fact]:
    return broadcasting(arithmetic.remainder if node.number(op, "fmod", 0) else arithmetic.modulo)(op)


_COMPARISONS = {"Equal": "eq", "Less": "lt", "LessOrEqual": "le", "Greater": "gt", "GreaterOrEqual": "ge"}

RULES: dict[str, Rule] = {
    _LIKE_FIRST: like(),
    "BitShift BitwiseAnd BitwiseOr BitwiseXor Mean": broadcasting(),
    "Sum": _variadic(operator.add),
    "Max": _variadic(arithmetic.maximum),
    "Min": _variadic(arithmetic.minimum),
    "Mod": _modulo,
    "Neg": broadcasting(operator.neg),
    "Abs": broadcasting(arithmetic.absolute),
    "Clip ClipV6 ClipV11 ClipV12": _clip,
    **{name: _binary(broadcasting(COMPARISONS[short])) for name, short in _COMPARISONS.items()},
    **{name.title(): _binary(broadcasting(scalar)) for name, scalar in LOGIC.items()},
    "Where": broadcasting(arithmetic.select),
    "DynamicQuantizeLinear": lambda op: [Fact(op[0].shape), Fact(()), Fact(())],
}

GIVING_FLOATS: dict[str, Rule] = {
    "Identity": elementwise.forward,
    "Cast CastLike": _cast,
    "Add": _arithmetic(operator.add, reals.add),
    "Sub": _arithmetic(operator.sub, reals.subtract),
    "Mul": _arithmetic(operator.mul, reals.multiply),
    "Div": _arithmetic(arithmetic.truncate, reals.divide),
    "Pow": _arithmetic(elementwise.power, reals.power),
    "Sqrt": lambda op: reals.combine(reals.power, op[0].shape, op[0], reals.constants((), [0.5])),
    "Floor": _rounding(reals.FLOOR),
    "Ceil": _rounding(reals.CEILING),
}
