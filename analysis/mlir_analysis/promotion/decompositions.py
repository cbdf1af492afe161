"""How an op on variables is written in pure ops. A dialect gives each such op a `Decomposition`."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..attributes import Type, parse_type
from ..ir import flow
from ..ir.memory import is_resource
from ..ir.nodes import Op
from ..syntax.per_form import PerForm
from .builder import Builder, Tensor
from .tensor_types import TensorType, tensor_type

Formula = Callable[..., list[Tensor]]
"""Takes a builder and the op's operands, with each variable's value in place of its handle. Gives the op's result,
or else the variables' new values."""

RESULT = -1
"""For `Decomposition.like`."""


class Decomposition(NamedTuple):
    """How one kind of op on variables is written in pure ops."""

    formula: Formula
    operands: int
    """How many the op has."""
    like: int | None
    """The operand, or `RESULT`, that has the variables' element type."""
    has_shape: bool = True
    """It has their shape too."""
    handles: int = 1
    """How many of the first operands are handles."""
    reads: bool = True
    writes: bool = True
    elements: Callable[[Type], bool] | None = None
    """The element types for which the pure ops exist, and give the same."""
    index_rank: int = 0
    """The least rank that its second operand must be known to have."""
    count_attribute: str = ""
    """An attribute that the formula takes for a number that is not negative."""
    shown: TensorType | None = None
    """What one op's own types say of its variables. `decomposition_of` fills it in."""


def result_type(builder: Builder) -> TensorType:
    """That of the op which a formula replaces."""
    found = tensor_type(builder.source.form.result_types[0])
    assert found, "an op is decomposed only if all its types are tensors"
    return found


READ_VALUE = Decomposition(lambda b, variable: [b.cast(variable, result_type(b))], 1, RESULT, writes=False)
ASSIGN_VALUE = Decomposition(lambda b, variable, value: [value], 2, 1, reads=False)

_OUTCOMES: PerForm[Decomposition | str] = PerForm()


def decomposition_of(op: Op) -> Decomposition | None:
    """None for any other op, for a malformed one, and for a type that the formula is not right for."""
    found = _outcome(op)
    return found if isinstance(found, Decomposition) else None


def missing_formula(op: Op) -> str | None:
    """Why an op of a kind that has a formula cannot use it."""
    found = _outcome(op)
    return found if found and isinstance(found, str) else None


def _outcome(op: Op) -> Decomposition | str:
    """The decomposition, or else why there is none, which may be empty."""
    if (found := _OUTCOMES.get(op.form)) is None:
        how = op.form.definition.interface(Decomposition)
        found = _OUTCOMES.set(op.form, _fitted(how, op) if how else "")
    return found


def _fitted(how: Decomposition, op: Op) -> Decomposition | str:
    form = op.form
    operands = form.operand_types[: len(flow.data_operands(op))]
    results = form.result_types[: len(flow.data_results(op))]
    if (len(operands), len(results)) != (how.operands, 0 if how.writes else 1):
        return ""
    types = [type for type in map(tensor_type, operands + results) if type]
    if len(types) < len(operands + results) or form.region_ends or form.references:
        return ""
    if how.count_attribute and how.count_attribute in form.entries:
        count = form.attribute(how.count_attribute)
        if type(count) is not int or count < 0:
            return ""
    # A variable that holds handles could hide any other.
    are_handles = [is_resource(each, form.registry) for each in operands + results]
    if not all(are_handles[: how.handles]) or any(are_handles[how.handles :]):
        return ""
    if how.like is None:
        return how
    shown = types[how.like] if how.has_shape else TensorType(None, types[how.like].element)
    if how.elements and not ((element := parse_type(shown.element)) and how.elements(element)):
        return f"no pure op does the same for {shown.dtype}"
    if how.index_rank and len(types[1].shape or ()) < how.index_rank:
        return f"no pure op does the same unless its indices are known to have rank {how.index_rank} or more"
    return how._replace(shown=shown)
