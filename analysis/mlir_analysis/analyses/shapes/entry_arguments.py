"""The facts of an entry function's arguments: their own symbols, less those that the file ties to others."""

from collections.abc import Iterable, Iterator, Mapping

from ...attributes import Elements
from ...ir.functions import argument_attribute
from ...ir.nodes import Region, Value
from .arithmetic import rises_with, substitute
from .expressions import (
    UNKNOWN,
    Dim,
    Expr,
    Function,
    FunctionKind,
    Symbol,
    atoms_in,
    bounds,
    exact_quotient,
    symbol,
    terms,
)
from .facts import MAX_RANK, Fact, own_fact
from .op_facts import Demand

_MOST_DEMANDS = 200


def arguments(body: Region, given: Mapping[Value, Fact]) -> tuple[Fact, ...]:
    """The facts to start an entry function from. `given` has those that the user has bound."""
    first: dict[int | str, Dim] = {}
    facts = []
    for value in body.arguments:
        fact = given.get(value) or own_fact(value, 0)
        if fact.shape and (labels := dimension_labels(value)):
            shape = (
                first.setdefault(labels[axis], dim) if axis in labels else dim for axis, dim in enumerate(fact.shape)
            )
            fact = fact._replace(
                shape=tuple(old if isinstance(old, int) else new for new, old in zip(shape, fact.shape, strict=True))
            )
        facts.append(fact)
    return tuple(facts)


def dimension_labels(argument: Value) -> dict[int, int | str]:
    """An argument's `rt.symbolic_shape` or `onnx.dim_params`, by axis. Dimensions with one label are equal."""
    if not (function := argument.region.op):
        return {}
    form = function.form
    if (has_any := form.cache.get(dimension_labels)) is None:
        has_any = form.cache[dimension_labels] = "rt.symbolic_shape" in form.text or "onnx.dim_params" in form.text
    if not has_any:
        return {}
    if isinstance(numbers := argument_attribute(argument, "rt.symbolic_shape"), Elements):
        return {axis: number for axis, number in enumerate(numbers.integers(MAX_RANK) or ()) if number < -1}
    names = argument_attribute(argument, "onnx.dim_params")
    pairs = [pair.strip().partition(":") for pair in names.split(",")] if isinstance(names, str) else []
    return {int(axis): name for axis, _, name in pairs if axis.isdecimal() and len(axis) < 4 and name}


def refined(facts: tuple[Fact, ...], demands: Iterable[Demand]) -> tuple[Fact, ...]:
    """Builds the demands into the dimensions, as far as each can be solved for one of them."""
    ordered = sorted(demands, key=lambda demand: (demand.dim.size, demand.dim.key))[:_MOST_DEMANDS]
    named: dict[str, Expr] = {}
    for name, dim in [demand for demand in ordered if demand.relation not in ("==", ">=")]:
        if isinstance(difference := named.setdefault(name, dim) - dim, Expr):  # Two with one name are equal.
            ordered.insert(0, Demand("==", difference))
    values: dict[Expr, Dim] = {}
    for relation, solve in ("==", _equality), (">=", _least), ("==", _multiple):
        for demand in ordered:
            if demand.relation == relation and (found := next(solve(substitute(demand.dim, values)), None)):
                solved = dict([found])
                values = solved | {old: substitute(new, solved) for old, new in values.items()}
    if not values or UNKNOWN in values.values():
        return facts
    return tuple(fact._replace(shape=fact.shape and tuple(substitute(d, values) for d in fact.shape)) for fact in facts)


def _dimensions(dim: Dim) -> list[Symbol]:
    """The last argument's first, so that it is the one to be put in terms of the others."""
    found = {atom for atom in atoms_in(dim) if isinstance(atom, Symbol) and not atom.is_element}
    return sorted(found, key=lambda each: (-each.value.index, -each.index))


def _equality(zero: Dim) -> Iterator[tuple[Expr, Dim]]:
    """`x - y - 1 == 0` makes x `y + 1`."""
    for each in _dimensions(zero):
        if count := terms(zero).get((each,)):
            solution = exact_quotient(count * each - zero, count)
            # What holds only of empty tensors is more likely a mistake than a fact to build on.
            if solution is not None and solution != 0 and bounds(solution)[0] >= 0 and each not in atoms_in(solution):
                yield each, solution


def _least(natural: Dim) -> Iterator[tuple[Expr, Dim]]:
    """`x // 2 - 3 >= 0` makes x a symbol that is at least 6, which is found by bisection."""
    for each in _dimensions(natural)[:1]:
        if not rises_with(natural, each) or bounds(natural)[0] >= 0:
            return
        low, high = 0, 1 << 24
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if bounds(substitute(natural, {each: middle}))[1] >= 0 else (middle + 1, high)
        if low > bounds(each)[0]:
            yield each, symbol(each.value, each.index, 0, least=low)


def _multiple(zero: Dim) -> Iterator[tuple[Expr, Dim]]:
    """`x % 4 == 0` makes x `4 * (x // 4)`, which later divisions can cancel."""
    for each in _dimensions(zero)[:1]:
        for atom in atoms_in(zero):
            if (
                isinstance(atom, Function)
                and atom.kind is FunctionKind.FLOOR
                and isinstance(by := atom.arguments[1], int)
            ):
                rest = zero - each + by * atom
                if isinstance(rest, int) and isinstance(atom.arguments[0] - each, int):
                    yield each, each - zero
