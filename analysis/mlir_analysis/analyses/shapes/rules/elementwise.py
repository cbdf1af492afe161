"""Ops that work on each element, with or without broadcasting."""

import operator
from collections.abc import Callable, Sequence

from .. import arithmetic
from ..expressions import UNKNOWN, Dim, bounds, product
from ..facts import NOTHING, Fact, Shape, declared, element_count
from ..op_facts import MismatchError, OpFacts, Rule, UnknownError, ranked
from .layout import broadcast_to

Scalar = Callable[..., Dim]
"""What an op does to one element of each operand."""

COMPARISONS: dict[str, Scalar] = {
    "eq": arithmetic.equal,
    "ne": arithmetic.unequal,
    "lt": arithmetic.less,
    "le": lambda a, b: arithmetic.at_least(b, a),
    "gt": lambda a, b: arithmetic.less(b, a),
    "ge": arithmetic.at_least,
}


def broadcast_shapes(shapes: Sequence[Shape]) -> Shape:
    """As NumPy does it. An open dimension may always be 1."""
    if len(distinct := set(shapes) - {()}) < 2:
        return distinct.pop() if distinct else ()
    rank = max(map(len, shapes))
    return tuple(map(broadcast_dims, zip(*[(1,) * (rank - len(shape)) + shape for shape in shapes], strict=True)))


def broadcast_dims(dims: Sequence[Dim]) -> Dim:
    if len(distinct := [dim for dim in dict.fromkeys(dims) if dim != 1]) < 2:
        return distinct[0] if distinct else 1
    fixed = [dim for dim in distinct if bounds(dim)[0] > 1 or dim == 0]
    for other in fixed[1:]:
        if arithmetic.differ(fixed[0], other):
            raise MismatchError("Dimensions {} and {} cannot be broadcast together", fixed[0], other)
    return arithmetic.broadcast(distinct)


def same(scalar: Scalar | None = None) -> Rule:
    """The operands and the results have one shape."""
    return lambda op: _mapped(op, op.same_shape(op.facts), scalar)


def same_or_scalar(scalar: Scalar, *optional: int) -> Rule:
    """Likewise, but these operands may be scalars."""

    def rule(op: OpFacts) -> Fact:
        full = [fact for number, fact in enumerate(op.facts) if number not in optional]
        return _mapped(op, op.same_shape([*full, *(op[number] for number in optional if op[number].shape)]), scalar)

    return rule


def broadcasting(scalar: Scalar | None = None) -> Rule:
    def rule(op: OpFacts) -> Fact:
        shapes = [fact.shape for fact in op.facts if fact.shape is not None]
        return _mapped(op, broadcast_shapes(shapes), scalar) if len(shapes) == len(op.facts) else NOTHING

    return rule


def like(operand: int = 0) -> Rule:
    return lambda op: Fact(op[operand].shape)


def alike(op: OpFacts) -> list[Fact]:
    """Each result has the shape of the operand of its number."""
    return [Fact(fact.shape) for fact in op.facts]


def forward(op: OpFacts) -> Fact:
    return op[0]


def convert(op: OpFacts) -> Fact:
    """True becomes 1, and all but 0 becomes true."""
    is_test = op.results[0].bits == 1 != declared(op.form.operand_types[0]).bits
    return _mapped(op, op[0].shape, (lambda a: arithmetic.unequal(a, 0)) if is_test else lambda a: a)


def _mapped(op: OpFacts, shape: Shape | None, scalar: Scalar | None) -> Fact:
    if scalar is None or op[-1].contents is None or shape is None or (count := element_count(shape)) is None:
        return Fact(shape)
    columns = [broadcast_to(fact, shape).contents or (UNKNOWN,) * count for fact in op.facts]
    try:
        return Fact(shape, tuple(map(scalar, *columns)))
    except (TypeError, ZeroDivisionError, UnknownError):  # The first is an op with too few or too many operands.
        return Fact(shape)


def natural(scalar: Scalar) -> Scalar:
    """An unsigned op, which agrees with the signed one where no operand is negative."""
    return lambda *dims: scalar(*dims) if all(bounds(dim)[0] >= 0 for dim in dims) else UNKNOWN


def logical(rule: Callable[[Scalar | None], Rule], scalar: Scalar) -> Rule:
    """For an op that works on the bits of wider integers."""
    on_truth, on_bits = rule(scalar), rule(None)
    return lambda op: (on_truth if op.results[0].bits == 1 else on_bits)(op)


def numeric(rule: Callable[[Scalar | None], Rule], scalar: Scalar) -> Rule:
    """For arithmetic, which means something else on `i1`."""
    on_numbers, on_truth = rule(scalar), rule(None)
    return lambda op: (on_truth if op.results[0].bits == 1 else on_numbers)(op)


def power(base: Dim, exponent: Dim) -> Dim:
    return product([base] * exponent) if isinstance(exponent, int) and 0 <= exponent < 8 else UNKNOWN


def clamp(low: Dim, dim: Dim, high: Dim) -> Dim:
    return arithmetic.minimum(arithmetic.maximum(dim, low), high)


def bitcast(op: OpFacts) -> Fact:
    """Between widths, the narrower side has one more dimension."""
    shape, (before, after) = (
        ranked(op[0]),
        map(bit_width, (declared(op.form.operand_types[0]).element, op.results[0].element)),
    )
    if not before or not after:
        raise UnknownError
    return Fact(shape if before == after else shape[:-1] if before < after else (*shape, before // after))


def bit_width(element: str) -> int | None:
    if element.startswith("complex<"):
        return (half := bit_width(element[8:-1])) and 2 * half
    digits = element.lstrip("subtif").partition("E")[0]
    return 64 if element == "index" else 32 if element == "tf32" else int(digits) if digits.isdecimal() else None


ARITHMETIC: dict[str, Scalar] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": arithmetic.truncate,
    "remainder": arithmetic.remainder,
    "maximum": arithmetic.maximum,
    "minimum": arithmetic.minimum,
    "negate": operator.neg,
    "abs": arithmetic.absolute,
    "sign": arithmetic.sign,
    "power": power,
}
LOGIC: dict[str, Scalar] = {
    "and": arithmetic.both,
    "or": arithmetic.either,
    "xor": arithmetic.unequal,
    "not": lambda a: 1 - a,
}
