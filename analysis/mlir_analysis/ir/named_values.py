"""An op's operands and results under the names that its definition declares.

    operands_by_name(op)  # {"memref": [%buffer], "indices": [%i, %j]}

A group is left out where the text does not tell which values are in it.
"""

from collections.abc import Sequence

from ..definitions.declarations import ValueDeclaration
from ..syntax.form import Form
from ..syntax.parts import parts_of
from ..syntax.parts.parts import Group
from ..syntax.per_form import per_form
from .nodes import Op, Value


def operands_by_name(op: Op) -> dict[str, list[Value | None]]:
    """None stands for a name that nothing defines."""
    parts = parts_of(op.form)
    groups = zip(parts.declaration.operands, parts.operands, strict=True)
    return {each.name: [op.operands[number] for number in group] for each, group in groups if group is not None}


def results_by_name(op: Op) -> dict[str, list[Value]]:
    """A custom form that gives its results no names has no values for them."""
    parts = parts_of(op.form)
    groups = zip(parts.declaration.results, parts.results, strict=True)
    return {
        each.name: [op.results[number] for number in group if number < len(op.results)]
        for each, group in groups
        if group is not None
    }


@per_form
def operand_declarations(form: Form) -> tuple[ValueDeclaration | None, ...]:
    """One for each of `Op.operands`, with its name and its effects. None where it is not known."""
    parts = parts_of(form)
    return _by_number(parts.declaration.operands, parts.operands, len(form.operand_slots))


@per_form
def result_declarations(form: Form) -> tuple[ValueDeclaration | None, ...]:
    """One for each of `Op.results`. None where it is not known."""
    parts = parts_of(form)
    return _by_number(parts.declaration.results, parts.results, len(form.result_types))


def _by_number(
    declared: Sequence[ValueDeclaration], groups: Sequence[Group], count: int
) -> tuple[ValueDeclaration | None, ...]:
    found = {number: each for each, group in zip(declared, groups, strict=True) for number in group or ()}
    return tuple(map(found.get, range(count)))
