"""What each op on variables computes, in pure ops. The formulas are those of TensorFlow's kernels.

A formula takes a builder and the op's operands, with each variable's value in place of its handle.
It gives the op's result, or else the variables' new values.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..dialects.tf.types import is_resource
from ..ir import flow
from ..ir.nodes import Op
from .builder import Builder, Tensor
from .tensor_types import TensorType, tensor_type

Formula = Callable[..., list[Tensor]]

_RESULT = -1
_ANY = re.compile(".*", re.DOTALL)
_FLOATS = re.compile(r"b?f16|f32|f64|complex<f(?:32|64)>")
_NUMBERS = re.compile(rf"{_FLOATS.pattern}|u?i(?:8|16|32|64)")
_NO_VARIANTS = re.compile(r"(?!.*variant).*", re.DOTALL)
_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")


class Decomposition(NamedTuple):
    """How one kind of op on variables is written in pure ops."""

    formula: Formula
    like: int | None
    """The operand, or `_RESULT`, that has the variables' element type."""
    has_shape: bool = True
    """It has their shape too."""
    handles: int = 1
    """How many of the first operands are handles."""
    reads: bool = True
    writes: bool = True
    elements: re.Pattern[str] = _ANY
    """The element types for which the pure ops exist, and give the same."""
    index_rank: int = 0
    """The least rank that its second operand must be known to have."""
    shown: TensorType | None = None
    """What one op's own types say of its variables. `decomposition_of` fills it in."""


def decomposition_of(op: Op) -> Decomposition | None:
    """None for any other op, for a malformed one, and for a type that the formula is not right for."""
    found = _outcome(op)
    return found if isinstance(found, Decomposition) else None


def missing_formula(op: Op) -> str | None:
    """Why an op of a kind that has a formula cannot use it."""
    found = _outcome(op)
    return found if isinstance(found, str) else None


def _outcome(op: Op) -> Decomposition | str | None:
    cache = op.form.cache
    if Decomposition not in cache:
        cache[Decomposition] = _fitted(how, op) if (how := _DECOMPOSITIONS.get(op.name)) else None
    found: Decomposition | str | None = cache[Decomposition]
    return found


def _fitted(how: Decomposition, op: Op) -> Decomposition | str | None:
    form = op.form
    operands, results = (
        form.operand_types[: len(flow.data_operands(op))],
        form.result_types[: len(flow.data_results(op))],
    )
    if (len(operands), len(results)) != (how.formula.__code__.co_argcount - 1, 0 if how.writes else 1):
        return None
    types = [type for type in map(tensor_type, operands + results) if type]
    if len(types) < len(operands + results) or form.region_ends or form.references or not _batch_dims(op).isdecimal():
        return None
    # A variable that holds handles could hide any other.
    if not all(map(is_resource, operands[: how.handles])) or any(map(is_resource, operands[how.handles :] + results)):
        return None
    if how.like is None:
        return how
    shown = types[how.like] if how.has_shape else TensorType(None, types[how.like].element)
    if not how.elements.fullmatch(shown.element):
        return f"no pure op does the same for {shown.dtype}"
    if how.index_rank and len(types[1].shape or ()) < how.index_rank:
        return f"no pure op does the same unless its indices are known to have rank {how.index_rank} or more"
    return how._replace(shown=shown)


def _result_type(b: Builder) -> TensorType:
    found = tensor_type(b.source.form.result_types[0])
    assert found
    return found


def _batch_dims(op: Op) -> str:
    return (op.form.attribute_text("batch_dims") or "0").partition(":")[0].strip()


def _gather(b: Builder, var: Tensor, indices: Tensor) -> list[Tensor]:
    axis = b.integer(int(_batch_dims(b.source)[:9]))
    return [b.op("GatherV2", _result_type(b), var, indices, axis, attributes=b.carried("batch_dims"))]


def _shape(b: Builder, value: Tensor) -> Tensor:
    return b.op("Shape", TensorType(("?",), "i64"), value)


def _rows(b: Builder, var: Tensor, indices: Tensor, updates: Tensor) -> tuple[Tensor, Tensor]:
    """A vector of indices and one row of updates for each. The op also takes any rank, and one scalar for all."""
    if indices.type.shape and len(indices.type.shape) == 1 and updates.type.shape:
        return indices, updates
    any_shape, zero = TensorType(None, var.type.element), b.integer(0)
    spread = b.op("BroadcastTo", any_shape, updates, _shape(b, b.op("GatherV2", any_shape, var, indices, zero)))
    flat = b.op("Reshape", TensorType(("?",), indices.type.element), indices, b.integers(-1))
    return flat, b.op("Reshape", any_shape, spread, _shape(b, b.op("GatherV2", any_shape, var, flat, zero)))


def _scatter(name: str) -> Formula:
    def formula(b: Builder, var: Tensor, indices: Tensor, updates: Tensor) -> list[Tensor]:
        flat, rows = _rows(b, var, indices, updates)
        column = b.op("ExpandDims", TensorType((*(flat.type.shape or ()), "1"), flat.type.element), flat, b.integer(1))
        return [b.op(name, var.type, var, column, rows)]

    return formula


def _multiplied(b: Builder, var: Tensor, indices: Tensor, factors: Tensor) -> Tensor:
    """No pure op multiplies in place. This takes the product of each row and its factors, in the kernel's order."""
    zero, vector = b.integer(0), TensorType(("?",), "i64")
    count = b.op("GatherV2", TensorType((), "i64"), _shape(b, var), zero, zero)
    first, step = (b.constant(each, count.type) for each in "01")
    own = b.op("Range", vector, first, count, step)
    # The gather fails on a bad index as the kernel does. The product alone would skip a negative one.
    segments = b.op("ConcatV2", vector, own, b.op("GatherV2", vector, own, indices, zero), zero)
    rows = b.op("ConcatV2", TensorType(None, var.type.element), var, factors, zero)
    return b.op("UnsortedSegmentProd", var.type, rows, segments, count)


def _scatter_mul(b: Builder, var: Tensor, indices: Tensor, updates: Tensor) -> list[Tensor]:
    return [_multiplied(b, var, *_rows(b, var, indices, updates))]


def _scatter_div(b: Builder, var: Tensor, indices: Tensor, updates: Tensor) -> list[Tensor]:
    """In double precision, since the reciprocal of a narrower float can overflow where the quotient does not."""
    flat, rows = _rows(b, var, indices, updates)
    element = "complex<f64>" if var.type.element.startswith("complex") else "f64"
    wide, divisors = (b.cast(each, each.type._replace(element=element)) for each in (var, rows))
    return [b.cast(_multiplied(b, wide, flat, b.op("Reciprocal", divisors.type, divisors)), var.type)]


def _scatter_nd(name: str) -> Formula:
    return lambda b, var, indices, updates: [
        b.op(name, var.type, var, indices, updates, attributes=b.carried("bad_indices_policy"))
    ]


def _slice_assign(b: Builder, var: Tensor, begin: Tensor, end: Tensor, steps: Tensor, value: Tensor) -> list[Tensor]:
    return [b.op("TensorStridedSliceUpdate", var.type, var, begin, end, steps, value, attributes=b.carried(*_MASKS))]


def _momentum(b: Builder, var: Tensor, accum: Tensor, lr: Tensor, grad: Tensor, momentum: Tensor) -> list[Tensor]:
    accum = accum * momentum + grad
    return [var - (grad * lr + accum * momentum * lr if b.flag("use_nesterov") else accum * lr), accum]


def _keras_momentum(b: Builder, var: Tensor, accum: Tensor, lr: Tensor, grad: Tensor, momentum: Tensor) -> list[Tensor]:
    step = grad * lr
    accum = accum * momentum - step
    return [var + (accum * momentum - step if b.flag("use_nesterov") else accum), accum]


def _adam(
    b: Builder,
    var: Tensor,
    m: Tensor,
    v: Tensor,
    beta1_power: Tensor,
    beta2_power: Tensor,
    lr: Tensor,
    beta1: Tensor,
    beta2: Tensor,
    epsilon: Tensor,
    grad: Tensor,
) -> list[Tensor]:
    alpha = lr * b.one_minus(beta2_power).sqrt() / b.one_minus(beta1_power)
    rest = b.one_minus(beta1)
    m = m + (grad - m) * rest
    v = v + (grad * grad - v) * b.one_minus(beta2)
    step = grad * rest + m * beta1 if b.flag("use_nesterov") else m
    return [var - step * alpha / (v.sqrt() + epsilon), m, v]


def _adagrad(b: Builder, var: Tensor, accum: Tensor, lr: Tensor, grad: Tensor) -> list[Tensor]:
    accum = accum + grad * grad if b.flag("update_slots", default=True) else accum
    return [var - grad * lr / accum.sqrt(), accum]


def _adagrad_v2(b: Builder, var: Tensor, accum: Tensor, lr: Tensor, epsilon: Tensor, grad: Tensor) -> list[Tensor]:
    accum = accum + grad * grad if b.flag("update_slots", default=True) else accum
    return [var - grad * lr / (accum.sqrt() + epsilon), accum]


def _rms_prop(
    b: Builder,
    var: Tensor,
    ms: Tensor,
    mom: Tensor,
    lr: Tensor,
    rho: Tensor,
    momentum: Tensor,
    epsilon: Tensor,
    grad: Tensor,
) -> list[Tensor]:
    ms = ms + (grad * grad - ms) * b.one_minus(rho)
    mom = mom * momentum + grad * lr / (ms + epsilon).sqrt()
    return [var - mom, ms, mom]


def _reader(formula: Formula, like: int | None, has_shape: bool) -> Decomposition:
    return Decomposition(formula, like, has_shape, writes=False)


def _update(name: str) -> Decomposition:
    return Decomposition(lambda b, var, value: [b.op(name, var.type, var, value)], 1, elements=_NUMBERS)


def _optimiser(formula: Formula, handles: int, gradient: int) -> Decomposition:
    return Decomposition(formula, gradient, handles=handles, elements=_FLOATS)


_TABLE = {
    "ReadVariableOp": _reader(lambda b, var: [b.cast(var, _result_type(b))], _RESULT, True),
    "VariableShape": _reader(lambda b, var: [b.op("Shape", _result_type(b), var)], None, False),
    "ResourceGather": _reader(_gather, _RESULT, False),
    "ResourceGatherNd": _reader(lambda b, var, at: [b.op("GatherNd", _result_type(b), var, at)], _RESULT, False),
    "AssignVariableOp": Decomposition(lambda b, var, value: [value], 1, reads=False),
    "AssignAddVariableOp": _update("AddV2"),
    "AssignSubVariableOp": _update("Sub"),
    "ResourceStridedSliceAssign": Decomposition(_slice_assign, 4, has_shape=False),
    "ResourceScatterMul": Decomposition(_scatter_mul, 2, has_shape=False, elements=_NUMBERS),
    # Integers have no reciprocals.
    "ResourceScatterDiv": Decomposition(_scatter_div, 2, has_shape=False, elements=_FLOATS),
    "ResourceApplyGradientDescent": _optimiser(lambda b, var, alpha, delta: [var - delta * alpha], 1, gradient=2),
    "ResourceApplyMomentum": _optimiser(_momentum, 2, gradient=3),
    "ResourceApplyKerasMomentum": _optimiser(_keras_momentum, 2, gradient=3),
    "ResourceApplyAdam": _optimiser(_adam, 3, gradient=9),
    "ResourceApplyAdagrad": _optimiser(_adagrad, 2, gradient=3),
    "ResourceApplyAdagradV2": _optimiser(_adagrad_v2, 2, gradient=4),
    "ResourceApplyRMSProp": _optimiser(_rms_prop, 3, gradient=7),
}
for _how in "Update", "Add", "Sub", "Min", "Max":
    _pure, _elements = f"TensorScatter{_how}", _NO_VARIANTS if _how == "Update" else _NUMBERS
    _TABLE[f"ResourceScatter{_how}"] = Decomposition(_scatter(_pure), 2, has_shape=False, elements=_elements)
    # Given a vector of indices, the kernel uses only the first, and the pure op fails.
    _TABLE[f"ResourceScatterNd{_how}"] = Decomposition(
        _scatter_nd(_pure), 2, has_shape=False, elements=_elements, index_rank=2
    )

_DECOMPOSITIONS = {f"tf.{name}": entry for name, entry in _TABLE.items()} | {
    "tfl.read_variable": _TABLE["ReadVariableOp"],
    "tfl.assign_variable": _TABLE["AssignVariableOp"],
}
