"""What expressions have besides `+ - * // %`: extremes, comparisons, choices and substitution.

A truth value is 0 or 1, so `and` is a product and `not a` is `1 - a`.
"""

from collections.abc import Iterable, Mapping
from math import gcd, inf

from .expressions import (
    TESTS,
    UNKNOWN,
    Dim,
    Expr,
    Function,
    FunctionKind,
    Sum,
    Symbol,
    atoms_in,
    bounds,
    exact_quotient,
    from_terms,
    function,
    key_of,
    leads_negative,
    product,
    terms,
    total,
)


def differ(first: Dim, second: Dim) -> bool:
    """Whether they are proved unequal."""
    if first == second or first is UNKNOWN or second is UNKNOWN or bounds(first)[0] == bounds(second)[0] != -inf:
        return False
    return _cannot_be_zero(first - second)


def _cannot_be_zero(dim: Dim) -> bool:
    low, high = bounds(dim)
    common = gcd(*(count for factors, count in terms(dim).items() if factors))
    return low > 0 or high < 0 or bool(common and terms(dim).get((), 0) % common)


def is_size(dim: Dim) -> bool:
    """Whether an entry of a shape operand is proved not to be the -1 that asks for a size to be worked out."""
    return bounds(dim)[0] >= 0


def floor_divide(dividend: Dim, divisor: Dim) -> Dim:
    """`//`, but unknown for a divisor of 0."""
    return UNKNOWN if divisor == 0 else dividend // divisor


def modulo(dividend: Dim, divisor: Dim) -> Dim:
    """`%`, but unknown for a divisor of 0."""
    return UNKNOWN if divisor == 0 else dividend % divisor


def depends_on_data(dim: Dim) -> bool:
    """Whether it rests on the elements of some value, and not on dimensions and constants alone."""
    return any(isinstance(atom, Symbol) and atom.is_element for atom in atoms_in(dim))


def ceil_divide(dividend: Dim, divisor: Dim) -> Dim:
    """Division that rounds up."""
    return -floor_divide(-dividend, divisor)


def truncate(dividend: Dim, divisor: Dim) -> Dim:
    """Division as C has it."""
    if divisor == 0:
        return UNKNOWN
    if isinstance(dividend, int) and isinstance(divisor, int):
        return abs(dividend) // abs(divisor) * (1 if (dividend < 0) == (divisor < 0) else -1)
    if (exact := exact_quotient(dividend, divisor)) is not None:
        return exact
    if bounds(dividend)[0] >= 0 and bounds(divisor)[0] >= 0:
        return dividend // divisor
    return function(FunctionKind.TRUNCATE, (dividend, divisor), -inf, inf)


def remainder(dividend: Dim, divisor: Dim) -> Dim:
    """What `truncate` leaves. It has the sign of the dividend."""
    return dividend - divisor * truncate(dividend, divisor)


def ramp(dim: Dim) -> Dim:
    """`max(dim, 0)`"""
    low, high = bounds(dim)
    if low >= 0 or high <= 0 or dim is UNKNOWN:
        return 0 if high <= 0 else dim
    if leads_negative(dim):
        return dim + ramp(-dim)
    if (common := gcd(*terms(dim).values())) > 1:
        return common * ramp(dim // common)
    # A chain of windows clamps at each step, and only the last clamp matters.
    for inner in atoms_in(dim):
        if not isinstance(inner, Function) or inner.kind is not FunctionKind.RAMP:
            continue
        if rises_with(dim, inner) and bounds(substitute(dim, {inner: 0}))[1] <= 0:
            return ramp(substitute(dim, {inner: inner.arguments[0]}))
    return function(FunctionKind.RAMP, (dim,), 0, high)


def maximum(first: Dim, second: Dim) -> Dim:
    """The larger of the two."""
    return second + ramp(first - second)


def minimum(first: Dim, second: Dim) -> Dim:
    """The smaller of the two."""
    return first - ramp(first - second)


def absolute(dim: Dim) -> Dim:
    """The distance from 0."""
    return maximum(dim, -dim)


def broadcast(dims: Iterable[Dim]) -> Dim:
    """The one of them that is not 1. The caller has seen to it that they can agree."""
    flat = {
        each
        for dim in dims
        for each in (dim.arguments if isinstance(dim, Function) and dim.kind is FunctionKind.BROADCAST else (dim,))
    } - {1}
    if len(flat) < 2:
        return flat.pop() if flat else 1
    if numbers := [dim for dim in flat if isinstance(dim, int)]:
        return min(numbers)
    ordered = sorted(flat, key=key_of)
    if sure := [dim for dim in ordered if bounds(dim)[0] > 1]:
        return sure[0]
    # `table[:x]` is empty just when `x` is, and if it is shorter than `x`, it has to be 1.
    for limit in sorted({int(high) for dim in ordered if 1 <= (high := bounds(dim)[1]) < inf}):
        clipped = {minimum(dim, limit) for dim in ordered if bounds(dim)[1] > limit}
        if len(kept := [dim for dim in ordered if dim not in clipped or dim is UNKNOWN]) < len(ordered):
            return broadcast(kept)
    return function(FunctionKind.BROADCAST, tuple(ordered), max(0, min(bounds(dim)[0] for dim in ordered)), inf)


def at_least(first: Dim, second: Dim) -> Dim:
    """1 if `first >= second`, else 0."""
    low, high = bounds(gap := first - second)
    if low >= 0 or high < 0:
        return int(low >= 0)
    if leads_negative(gap):
        return 1 - at_least(-gap, 1)
    if (low, high) == (-1, 0):
        return gap + 1
    common = gcd(*(count for factors, count in terms(gap).items() if factors))
    return function(FunctionKind.IS_NATURAL, (gap // common,), 0, 1)


def less(first: Dim, second: Dim) -> Dim:
    """1 if `first < second`, else 0."""
    return 1 - at_least(first, second)


def equal(first: Dim, second: Dim) -> Dim:
    """1 if `first == second`, else 0."""
    gap = first - second
    if gap is UNKNOWN:
        return UNKNOWN
    if _cannot_be_zero(gap) or bounds(gap) == (0, 0):
        return int(bounds(gap) == (0, 0))
    gap = (-gap if leads_negative(gap) else gap) // gcd(*terms(gap).values())
    if isinstance(gap, Expr) and all(_is(atom, *TESTS) for factors in terms(gap) for atom in factors):
        test = next(iter(terms(gap)))[0]
        return select(test, equal(substitute(gap, {test: 1}), 0), equal(substitute(gap, {test: 0}), 0))
    return function(FunctionKind.IS_ZERO, (gap,), 0, 1)


def unequal(first: Dim, second: Dim) -> Dim:
    """1 if `first != second`, else 0."""
    return 1 - equal(first, second)


def both(first: Dim, second: Dim) -> Dim:
    """The `and` of two truth values."""
    if case := _where_it_fails(1 - first):
        return first * substitute(second, case)
    return substitute(first, _where_it_fails(1 - second)) * second


def either(first: Dim, second: Dim) -> Dim:
    """The `or` of two truth values."""
    return first + second - first * second


def sign(dim: Dim) -> Dim:
    """-1, 0 or 1."""
    return at_least(dim, 1) - less(dim, 0)


def select(condition: Dim, then: Dim, otherwise: Dim) -> Dim:
    """`then` if the truth value `condition` is 1, else `otherwise`."""
    if isinstance(condition, int) or then == otherwise:
        return then if condition else otherwise
    if UNKNOWN in (condition, then, otherwise):
        return UNKNOWN
    if (floored := _floored(condition, then, otherwise)) is not None:
        return floored
    if _is(opposite := 1 - condition, *TESTS):
        condition, then, otherwise = opposite, otherwise, then
    gap = then - otherwise
    if isinstance(condition, Function) and condition.kind is FunctionKind.IS_ZERO:
        if exact_quotient(gap, condition.arguments[0]) is not None:
            return otherwise
    elif isinstance(condition, Function) and condition.kind is FunctionKind.IS_NATURAL:
        tested = condition.arguments[0]
        for edge in tested, tested + 1:
            if (scale := exact_quotient(gap, edge)) is not None:
                return otherwise + scale * ramp(edge)
        if (failing := _where_it_fails(condition)) and substitute(gap, failing) == 0:
            return then
    return otherwise + condition * gap


def _where_it_fails(test: Dim) -> dict[Expr, Dim]:
    """A test such as `a + b >= 1` fails in just one case: when each of its terms is at its least."""
    if not isinstance(test, Function) or test.kind is not FunctionKind.IS_NATURAL:
        return {}
    parts = {factors: count for factors, count in terms(test.arguments[0]).items() if factors}
    if any(len(factors) > 1 or count < 0 or bounds(factors[0])[0] == -inf for factors, count in parts.items()):
        return {}
    least: dict[Expr, Dim] = {atom: int(bounds(atom)[0]) for (atom,) in parts}
    return least if substitute(test.arguments[0], least) == -1 else {}


def _floored(condition: Dim, then: Dim, otherwise: Dim) -> Dim | None:
    """HLO has no `//` or `%`. JAX corrects a truncating division, and this knows the correction."""
    for factors in terms(otherwise):
        for atom in factors:
            if not isinstance(atom, Function) or atom.kind is not FunctionKind.TRUNCATE:
                continue
            a, b = atom.arguments
            is_inexact = unequal(rest := remainder(a, b), 0)
            if (then, otherwise) == (atom - 1, atom) and condition == both(unequal(sign(a), sign(b)), is_inexact):
                return a // b
            if (then, otherwise) == (rest + b, rest) and condition == both(
                unequal(less(rest, 0), less(b, 0)), is_inexact
            ):
                return a % b
    return None


def rises_with(dim: Dim, atom: Expr) -> bool:
    """Whether it depends on nothing else, and never falls as `atom` grows."""
    if dim is atom or isinstance(dim, int):
        return True
    if isinstance(dim, Sum):
        return all(not f or (len(f) == 1 and count > 0 and rises_with(f[0], atom)) for f, count in dim.terms.items())
    if not isinstance(dim, Function):
        return False
    is_rising = dim.kind is FunctionKind.RAMP or (dim.kind is FunctionKind.FLOOR and isinstance(dim.arguments[1], int))
    return is_rising and rises_with(dim.arguments[0], atom)


def substitute(dim: Dim, values: Mapping[Expr, Dim]) -> Dim:
    """Replaces symbols or functions, and simplifies what results."""
    if isinstance(dim, int):
        return dim
    if dim in values:
        return values[dim]
    if isinstance(dim, Sum):
        kept = {factors: count for factors, count in dim.terms.items() if not factors}
        changed = (n * product(substitute(atom, values) for atom in f) for f, n in dim.terms.items() if f)
        return total(changed) + from_terms(kept)
    if not isinstance(dim, Function):
        return dim
    arguments = tuple(substitute(each, values) for each in dim.arguments)
    if arguments == dim.arguments:
        return dim
    match dim.kind:
        case FunctionKind.FLOOR:
            return floor_divide(*arguments)
        case FunctionKind.TRUNCATE:
            return truncate(*arguments)
        case FunctionKind.RAMP:
            return ramp(*arguments)
        case FunctionKind.BROADCAST:
            return broadcast(arguments)
        case FunctionKind.IS_NATURAL:
            return at_least(arguments[0], 0)
        case FunctionKind.IS_ZERO:
            return equal(arguments[0], 0)


def _is(dim: Dim, *kinds: FunctionKind) -> bool:
    return isinstance(dim, Function) and dim.kind in kinds
