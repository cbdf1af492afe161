"""The results of an `affine_map`, as expressions."""

import operator
from collections.abc import Callable, Sequence

from ...attributes import AffineDimension, AffineExpression, AffineMap, AffineSymbol, Attribute
from .arithmetic import ceil_divide, floor_divide, modulo
from .expressions import UNKNOWN, Dim
from .op_facts import UnknownError

_OPERATORS: dict[str, Callable[[Dim, Dim], Dim]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "floordiv": floor_divide,
    "ceildiv": ceil_divide,
    "mod": modulo,
}


def apply(map: Attribute | None, inputs: Sequence[Dim]) -> list[Dim]:
    """A map's results, given its dimensions and then its symbols. Ends the rule if it is no map for so many."""
    if not isinstance(map, AffineMap) or map.input_count != len(inputs):
        raise UnknownError
    first_symbol = map.dimensions

    def evaluate(expression: AffineExpression) -> Dim:
        if isinstance(expression, int):
            return expression if expression.bit_length() <= 64 else UNKNOWN
        if isinstance(expression, AffineDimension):
            return inputs[expression.position]
        if isinstance(expression, AffineSymbol):
            return inputs[first_symbol + expression.position]
        return _OPERATORS[expression.operator](evaluate(expression.left), evaluate(expression.right))

    return [evaluate(result) for result in map.results]
