"""Sizes that pass through floats, as in `ceil(t / 4)` or a scale factor of 1.5.

A float is followed as a fraction, in its fact's `literal`, and only while rounding errors cannot change the size that
comes of it: sums and products of whole numbers, halves, quarters and so on, and then at most one division.
"""

import math
import struct
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ....attributes import FloatType
from ..arithmetic import ceil_divide, depends_on_data, floor_divide, truncate
from ..expressions import UNKNOWN, Dim, exact_quotient, terms
from ..facts import Fact, Shape, TypeFacts, element_count
from . import layout

MAX_REALS = 8
"""The floats of larger tensors are not followed."""
_FINEST = 64
"""The largest denominator with which arithmetic is taken to be exact."""
_LARGEST_EXACT = 1 << 24
"""`f32` holds every integer up to this."""


class Real(NamedTuple):
    """The float that is nearest to a fraction. The denominator is positive."""

    numerator: Dim
    denominator: int = 1

    @property
    def is_exact(self) -> bool:
        """Whether the float is that very fraction, with digits to spare."""
        return _FINEST % self.denominator == 0 and _is_small(self.numerator)


Operation = Callable[[Real, Real], Real | None]
Rounding = Callable[[Dim, Dim], Dim]

FLOOR: Rounding = floor_divide
CEILING: Rounding = ceil_divide
TRUNCATION: Rounding = truncate


def is_followed(type: TypeFacts) -> bool:
    """Whether a type may be that of a few floats, which are wide enough to hold sizes."""
    is_wide = isinstance(type.element, FloatType) and type.element.name in ("f32", "f64")
    return is_wide and math.prod(size for size in type.fact.shape or () if isinstance(size, int)) <= MAX_REALS


def holding(shape: Shape | None, reals: Iterable[Real | None]) -> Fact:
    """A tensor or a list of these floats. They are left out unless all are known."""
    found = tuple(reals)
    is_known = 0 < len(found) <= MAX_REALS and None not in found and element_count(shape) == len(found)
    return Fact(shape, literal=found if is_known else None)


def constants(shape: Shape | None, numbers: Iterable[float]) -> Fact:
    """A tensor of these numbers."""
    return holding(shape, (Real(*each.as_integer_ratio()) if math.isfinite(each) else None for each in numbers))


def reals_in(fact: Fact) -> list[Real]:
    """A fact's floats, or its integers as floats. Empty where they are not known."""
    if isinstance(fact.literal, tuple):
        return [each for each in fact.literal if isinstance(each, Real)]
    # A literal is not joined by depth, so it may hold the entry function's symbols only.
    sizes = [each for each in fact.contents or () if isinstance(each, int) or not each.depth]
    if len(sizes) != len(fact.contents or ()) or UNKNOWN in sizes or any(map(depends_on_data, sizes)):
        return []
    return list(map(Real, sizes)) if all(map(_is_small, sizes)) else []


def combine(operation: Operation, shape: Shape | None, first: Fact, second: Fact) -> Fact:
    """An operation on each pair of elements. The operands have one shape, or one of them has one element."""
    left, right = reals_in(first), reals_in(second)
    if not all(each.is_exact for each in (*left, *right)) or (
        first.shape != second.shape and min(len(left), len(right)) > 1
    ):
        return Fact(shape)
    return holding(
        shape,
        (operation(a, b) for a in left for b in right) if 1 in (len(left), len(right)) else map(operation, left, right),
    )


def add(first: Real, second: Real) -> Real:
    """The sum."""
    numerator = first.numerator * second.denominator + second.numerator * first.denominator
    return _reduced(numerator, first.denominator * second.denominator)


def subtract(first: Real, second: Real) -> Real:
    """The difference."""
    return add(first, Real(-second.numerator, second.denominator))


def multiply(first: Real, second: Real) -> Real:
    """The product."""
    return _reduced(first.numerator * second.numerator, first.denominator * second.denominator)


def divide(first: Real, second: Real) -> Real | None:
    """The quotient, if the divisor is a constant or goes into the dividend."""
    numerator, denominator = first.numerator * second.denominator, second.numerator * first.denominator
    if isinstance(denominator, int) and denominator:
        return _reduced(numerator if denominator > 0 else -numerator, abs(denominator))
    return None if (whole := exact_quotient(numerator, denominator)) is None else Real(whole)


def power(base: Real, exponent: Real) -> Real | None:
    """A square, or the root of a constant that is one, such as the number of patches of an image."""
    if exponent == Real(2):
        return multiply(base, base)
    if exponent != Real(1, 2) or base.denominator != 1 or not isinstance(base.numerator, int) or base.numerator < 0:
        return None
    root = math.isqrt(base.numerator)
    return Real(root) if root * root == base.numerator else None


def rounded(fact: Fact, rounding: Rounding) -> Fact:
    """The integers that a fact's floats round to."""
    reals = reals_in(fact)
    is_safe = all(each.is_exact or _is_one_division(each) for each in reals)
    return Fact(fact.shape, tuple(rounding(*each) for each in reals) if reals and is_safe else None)


def to_float(fact: Fact) -> Fact:
    """The same numbers as floats."""
    return holding(fact.shape, reals_in(fact))


def arange(start: Fact, limit: Fact, step: Fact) -> Fact:
    """`range`, of three scalars that may be integers or floats."""
    if start.contents and limit.contents and step.contents:
        return layout.arange(start.contents[0], limit.contents[0], step.contents[0])
    count = rounded(combine(divide, (), combine(subtract, (), limit, start), step), CEILING).contents
    return Fact(count or (UNKNOWN,))


def scaled(size: Dim, scale: Real, in_f32: bool = False) -> Dim:
    """`floor(size * scale)`. For a scale such as 0.7 that rests on a rounding error, so the size must be a constant."""
    if scale.is_exact:
        return size * scale.numerator // scale.denominator
    if (
        not isinstance(size, int)
        or not isinstance(scale.numerator, int)
        or abs(scale.numerator) > scale.denominator << 32
    ):
        return UNKNOWN
    product = size * (scale.numerator / scale.denominator)
    return math.floor(as_f32(product) if in_f32 else product)


def as_f32(number: float) -> float:
    """The nearest `f32`."""
    return float(struct.unpack("f", struct.pack("f", number))[0]) if abs(number) < 2.0**127 else math.inf


def _reduced(numerator: Dim, denominator: int) -> Real:
    common = math.gcd(denominator, *terms(numerator).values())
    return Real(numerator // common, denominator // common)


def _is_small(dim: Dim) -> bool:
    return all(abs(count) <= _LARGEST_EXACT for count in terms(dim).values())


def _is_one_division(real: Real) -> bool:
    """The float nearest to a quotient of small integers lies between the same integers as the quotient."""
    return _is_small(real.numerator) and _is_small(real.denominator)
