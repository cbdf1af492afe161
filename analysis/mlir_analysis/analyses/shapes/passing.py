"""Asks an op's `PassesShapes` what enters its body, and what comes out."""

from collections.abc import Sequence

from ...ir import flow
from ...ir.functions import exits
from ...ir.nodes import Op, Region, Value
from .facts import Fact
from .instances import BodyInstance
from .op_facts import MismatchError, OpFacts, UnknownError
from .semantics import semantics_of


def into_body(op: Op, body: Region, instance: BodyInstance) -> dict[Value, list[Fact]]:
    """What arrives at the arguments of the op's region, or of its callee."""
    passing = semantics_of(op).passing
    try:
        return _paired(body.arguments, passing.arguments(op, _op_facts(op, instance))) if passing else {}
    except (UnknownError, MismatchError):
        return {}


def out_of_body(op: Op, instance: BodyInstance) -> dict[Value, list[Fact]]:
    """What arrives at the op's results from its region."""
    passing, ways_out = semantics_of(op).passing, exits(op.regions[0]) if op.regions else []
    if not passing or not passing.results or len(ways_out) != 1:
        return {}
    yielded = [instance.seen(value, ways_out[0]) for value in ways_out[0].operands]
    try:
        return _paired(op.results, passing.results(op, _op_facts(op, instance), yielded))
    except (UnknownError, MismatchError):
        return {}


def _op_facts(op: Op, instance: BodyInstance) -> OpFacts:
    return semantics_of(op).op_facts([instance.seen(value, op) for value in flow.data_operands(op)])


def _paired(values: Sequence[Value], facts: Sequence[Fact]) -> dict[Value, list[Fact]]:
    return {value: [fact] for value, fact in zip(values, facts, strict=True)} if len(values) == len(facts) else {}
