"""What each op on variables computes, in pure ops. The formulas are those of TensorFlow's kernels."""

from collections.abc import Callable, Sequence
from typing import Any

from ...attributes import ComplexType, DialectType, FloatType, IntegerType, Type
from ...promotion.builder import Builder, Tensor
from ...promotion.decompositions import RESULT, Decomposition, result_type
from ...promotion.tensor_types import TensorType
from .arithmetic import Operand, Writer

Formula = Callable[..., Sequence[Operand]]

_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")


def _is_float(element: Type) -> bool:
    if isinstance(element, ComplexType):
        return str(element.element) in ("f32", "f64")
    return isinstance(element, FloatType) and element.name in ("f16", "bf16", "f32", "f64")


def _is_number(element: Type) -> bool:
    if isinstance(element, IntegerType):
        return element.signedness != "signed" and element.width in (8, 16, 32, 64)
    return _is_float(element)


def _is_no_variant(element: Type) -> bool:
    return not (isinstance(element, DialectType) and element.name.endswith(".variant"))


def _gather(b: Writer, var: Operand, indices: Operand) -> list[Operand]:
    batch_dims = b.builder.source.form.attribute("batch_dims")
    axis = b.integer(batch_dims if isinstance(batch_dims, int) else 0)
    return [b.op("GatherV2", result_type(b.builder), var, indices, axis, carried=("batch_dims",))]


def _shape(b: Writer, value: Operand) -> Operand:
    return b.op("Shape", TensorType(("?",), "i64"), value)


def _rows(b: Writer, var: Operand, indices: Operand, updates: Operand) -> tuple[Operand, Operand]:
    """A vector of indices and one row of updates for each. The op also takes any rank, and one scalar for all."""
    if indices.type.shape and len(indices.type.shape) == 1 and updates.type.shape:
        return indices, updates
    any_shape, zero = TensorType(None, var.type.element), b.integer(0)
    spread = b.op("BroadcastTo", any_shape, updates, _shape(b, b.op("GatherV2", any_shape, var, indices, zero)))
    flat = b.op("Reshape", TensorType(("?",), indices.type.element), indices, b.integers(-1))
    return flat, b.op("Reshape", any_shape, spread, _shape(b, b.op("GatherV2", any_shape, var, flat, zero)))


def _scatter(name: str) -> Formula:
    def formula(b: Writer, var: Operand, indices: Operand, updates: Operand) -> list[Operand]:
        flat, rows = _rows(b, var, indices, updates)
        column = b.op("ExpandDims", TensorType((*(flat.type.shape or ()), "1"), flat.type.element), flat, b.integer(1))
        return [b.op(name, var.type, var, column, rows)]

    return formula


def _multiplied(b: Writer, var: Operand, indices: Operand, factors: Operand) -> Operand:
    """No pure op multiplies in place. This takes the product of each row and its factors, in the kernel's order."""
    zero, vector = b.integer(0), TensorType(("?",), "i64")
    count = b.op("GatherV2", TensorType((), "i64"), _shape(b, var), zero, zero)
    first, step = (b.constant(each, count.type) for each in "01")
    own = b.op("Range", vector, first, count, step)
    # The gather fails on a bad index as the kernel does. The product alone would skip a negative one.
    segments = b.op("ConcatV2", vector, own, b.op("GatherV2", vector, own, indices, zero), zero)
    rows = b.op("ConcatV2", TensorType(None, var.type.element), var, factors, zero)
    return b.op("UnsortedSegmentProd", var.type, rows, segments, count)


def _scatter_mul(b: Writer, var: Operand, indices: Operand, updates: Operand) -> list[Operand]:
    return [_multiplied(b, var, *_rows(b, var, indices, updates))]


def _scatter_div(b: Writer, var: Operand, indices: Operand, updates: Operand) -> list[Operand]:
    """In double precision, since the reciprocal of a narrower float can overflow where the quotient does not."""
    flat, rows = _rows(b, var, indices, updates)
    element = "complex<f64>" if var.type.is_complex else "f64"
    wide, divisors = (b.cast(each, each.type._replace(element=element)) for each in (var, rows))
    return [b.cast(_multiplied(b, wide, flat, b.op("Reciprocal", divisors.type, divisors)), var.type)]


def _scatter_nd(name: str) -> Formula:
    return lambda b, var, indices, updates: [
        b.op(name, var.type, var, indices, updates, carried=("bad_indices_policy",))
    ]


def _slice_assign(
    b: Writer, var: Operand, begin: Operand, end: Operand, steps: Operand, value: Operand
) -> list[Operand]:
    return [b.op("TensorStridedSliceUpdate", var.type, var, begin, end, steps, value, carried=_MASKS)]


def _momentum(b: Writer, var: Operand, accum: Operand, lr: Operand, grad: Operand, momentum: Operand) -> list[Operand]:
    accum = accum * momentum + grad
    return [var - (grad * lr + accum * momentum * lr if b.flag("use_nesterov") else accum * lr), accum]


def _keras_momentum(
    b: Writer, var: Operand, accum: Operand, lr: Operand, grad: Operand, momentum: Operand
) -> list[Operand]:
    step = grad * lr
    accum = accum * momentum - step
    return [var + (accum * momentum - step if b.flag("use_nesterov") else accum), accum]


def _adam(
    b: Writer,
    var: Operand,
    m: Operand,
    v: Operand,
    beta1_power: Operand,
    beta2_power: Operand,
    lr: Operand,
    beta1: Operand,
    beta2: Operand,
    epsilon: Operand,
    grad: Operand,
) -> list[Operand]:
    alpha = lr * b.one_minus(beta2_power).sqrt() / b.one_minus(beta1_power)
    rest = b.one_minus(beta1)
    m = m + (grad - m) * rest
    v = v + (grad * grad - v) * b.one_minus(beta2)
    step = grad * rest + m * beta1 if b.flag("use_nesterov") else m
    return [var - step * alpha / (v.sqrt() + epsilon), m, v]


def _adagrad(b: Writer, var: Operand, accum: Operand, lr: Operand, grad: Operand) -> list[Operand]:
    accum = accum + grad * grad if b.flag("update_slots", default=True) else accum
    return [var - grad * lr / accum.sqrt(), accum]


def _adagrad_v2(b: Writer, var: Operand, accum: Operand, lr: Operand, epsilon: Operand, grad: Operand) -> list[Operand]:
    accum = accum + grad * grad if b.flag("update_slots", default=True) else accum
    return [var - grad * lr / (accum.sqrt() + epsilon), accum]


def _rms_prop(
    b: Writer,
    var: Operand,
    ms: Operand,
    mom: Operand,
    lr: Operand,
    rho: Operand,
    momentum: Operand,
    epsilon: Operand,
    grad: Operand,
) -> list[Operand]:
    ms = ms + (grad * grad - ms) * b.one_minus(rho)
    mom = mom * momentum + grad * lr / (ms + epsilon).sqrt()
    return [var - mom, ms, mom]


def _by(formula: Formula, like: int | None, **rest: Any) -> Decomposition:
    """The decomposition of a formula that is written with `Operand`s."""

    def write(builder: Builder, *values: Tensor) -> list[Tensor]:
        writer = Writer(builder)
        return [*formula(writer, *(Operand(writer, each) for each in values))]

    return Decomposition(write, formula.__code__.co_argcount - 1, like, **rest)


def _reader(formula: Formula, like: int | None, **rest: Any) -> Decomposition:
    return _by(formula, like, has_shape=False, writes=False, **rest)


def _update(name: str) -> Decomposition:
    return _by(lambda b, var, value: [b.op(name, var.type, var, value)], 1, elements=_is_number)


def _optimiser(formula: Formula, handles: int, gradient: int) -> Decomposition:
    return _by(formula, gradient, handles=handles, elements=_is_float)


def scatter(how: str) -> Decomposition:
    """For `ResourceScatterAdd` and its kin, given the `Add`."""
    elements = _is_no_variant if how == "Update" else _is_number
    return _by(_scatter(f"TensorScatter{how}"), 2, has_shape=False, elements=elements)


def scatter_nd(how: str) -> Decomposition:
    """Given a vector of indices, the kernel uses only the first, and the pure op fails. So they need rank 2."""
    return scatter(how)._replace(formula=_by(_scatter_nd(f"TensorScatter{how}"), 2).formula, index_rank=2)


SHAPE = _reader(lambda b, var: [b.op("Shape", result_type(b.builder), var)], None)
GATHER = _reader(_gather, RESULT, count_attribute="batch_dims")
GATHER_ND = _reader(lambda b, var, at: [b.op("GatherNd", result_type(b.builder), var, at)], RESULT)
ASSIGN_ADD = _update("AddV2")
ASSIGN_SUB = _update("Sub")
SLICE_ASSIGN = _by(_slice_assign, 4, has_shape=False)
SCATTER_MUL = _by(_scatter_mul, 2, has_shape=False, elements=_is_number)
SCATTER_DIV = _by(_scatter_div, 2, has_shape=False, elements=_is_float)  # Integers have no reciprocals.
GRADIENT_DESCENT = _optimiser(lambda b, var, alpha, delta: [var - delta * alpha], 1, gradient=2)
MOMENTUM = _optimiser(_momentum, 2, gradient=3)
KERAS_MOMENTUM = _optimiser(_keras_momentum, 2, gradient=3)
ADAM = _optimiser(_adam, 3, gradient=9)
ADAGRAD = _optimiser(_adagrad, 2, gradient=3)
ADAGRAD_V2 = _optimiser(_adagrad_v2, 2, gradient=4)
RMS_PROP = _optimiser(_rms_prop, 3, gradient=7)
