"""Lets a format that the user gave overrule what conventions made of a form."""

from ...definitions.assembly_format import parse_format
from ...lexical import unquote
from ..form import Form, Successor, SymbolName
from .inference import infer_types
from .matcher import match_format


def read_by_format(form: Form) -> bool:
    """Sets the form's operands, in MLIR's order, and their types. False, with no change, unless the format fits."""
    elements = parse_format(form.definition.declaration.assembly_format or "")
    guessed = form.operand_slots, form.operand_types, form.result_types
    # A format binds no region arguments, so every name after the results' is an operand.
    slots = form.operand_slots = tuple(range(len(form.groups), len(form.name_offsets)))
    form.operand_types, form.result_types = (None,) * len(slots), (None,) * sum(form.groups)
    parts = None if elements is None else match_format(form, elements)
    order = [number for group in parts.operands for number in group or ()] if parts else []
    if not parts or parts.mismatch or len(order) != len(slots):
        form.operand_slots, form.operand_types, form.result_types = guessed
        return False
    infer_types(parts)
    form.successors = tuple(_renumbered(each, guessed[0], [slots[n] for n in order]) for each in form.successors)
    form.operand_slots = tuple(slots[number] for number in order)
    form.operand_types = tuple(parts.operand_types[number] for number in order)
    if form.groups:
        form.result_types = tuple(parts.result_types)
    form.parameters, form.ambiguous, form.repeats = (), (), frozenset()
    name = parts.placed_attributes.get("sym_name")
    if name and form.text[name.value] == "@":
        form.symbol = SymbolName(unquote(form.text[name.value + 1 : name.end]), name.value, name.end)
    elif not form.definition.is_symbol:
        form.symbol = None
    form.has_syntax = True
    return True


def _renumbered(successor: Successor, old_slots: tuple[int, ...], new_slots: list[int]) -> Successor:
    if not successor.operands:
        return successor
    first = new_slots.index(old_slots[successor.operands.start])
    return successor._replace(operands=range(first, first + len(successor.operands)))
