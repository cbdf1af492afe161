"""How shapes pass into and out of Shardy's computations."""

from collections.abc import Sequence

from ...analyses.shapes.expressions import Dim
from ...analyses.shapes.facts import Fact
from ...analyses.shapes.interfaces import PassesShapes
from ...analyses.shapes.op_facts import OpFacts, UnknownError, ranked, same_length
from ...ir.nodes import Op
from .shardings import listed_shardings, manual_axes, read_sharding


def _manual_parts(op: Op, name: str, facts: Sequence[Fact]) -> list[list[tuple[Dim, int]]]:
    """Each dimension of each value, with the number of parts that the manual axes split it into."""
    listed, found = listed_shardings(op, name), []
    same_length(listed, facts)
    for attribute, fact in zip(listed, facts, strict=True):
        whole, free = read_sharding(attribute, op), read_sharding(attribute, op, manual_axes(op))
        if not whole or not free:
            raise UnknownError
        parts = [all // rest for all, rest in zip(whole.parts, free.parts, strict=True)]
        found.append(list(zip(ranked(fact, len(parts)), parts, strict=True)))
    return found


def _local_arguments(op: Op, operands: OpFacts) -> list[Fact]:
    return [
        fact if all(parts == 1 for _, parts in axes) else Fact(tuple(dim // parts for dim, parts in axes))
        for fact, axes in zip(operands.facts, _manual_parts(op, "in_shardings", operands.facts), strict=True)
    ]


def _global_results(op: Op, operands: OpFacts, yielded: Sequence[Fact]) -> list[Fact]:
    """Manual axes divide the operands exactly, so `b // 2` comes back as `b`."""
    split = _manual_parts(op, "in_shardings", operands.facts)
    wholes = {(dim // parts, parts): dim for axes in split for dim, parts in axes}
    joined = _manual_parts(op, "out_shardings", yielded)
    return [Fact(tuple(wholes.get((dim, parts), dim * parts) for dim, parts in axes)) for axes in joined]


MANUAL = PassesShapes(_local_arguments, _global_results)
