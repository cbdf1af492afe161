"""The integers that the text spells out: constants, and the lists in an op's square brackets."""

import re
from bisect import bisect_left

from ...attributes import integers_of, parse_attribute
from ...definitions.declarations import Trait
from ...ir.named_values import operands_by_name
from ...ir.nodes import Op, Value
from ...lexical import mask, split_list
from ...syntax.form import Form
from ...syntax.per_form import per_form

Subscript = int | Value | None
"""An element of a list: a number, an operand, or None for any other expression."""

CONSTANT_LIKE = Trait("ConstantLike")
_LITERAL = re.compile(r"\s*\(?\s*(-?\w+)\s*(?::|\)|$)")  # ` 4 : index`, `(4 : i64)`, ` true`
_BRACKETS = re.compile(r"\[_*\]")  # `[%, 4]`, once masked
_NAME = re.compile(r"%|symbol\(\s*%\s*\)")  # `%`, `symbol(%)`
_DYNAMIC = -(2**63)
"""What stands for an operand in a generic form's list."""
_LONGEST_LIST = 64


def constant_of(entry: Subscript) -> int | None:
    """A number itself, or the integer that a constant op gives. `true` is 1."""
    if isinstance(entry, Value):
        return _literal(entry.op.form) if entry.op and not entry.op.operands else None
    return entry


def is_constant(form: Form) -> bool:
    """Whether the ops of a form give an integer that it spells out."""
    return not form.operand_slots and _literal(form) is not None


@per_form
def _literal(form: Form) -> int | None:
    if form.fault or not form.definition.has(CONSTANT_LIKE):
        return None
    if form.generic:
        text = form.attribute_text("value") or ""
    else:
        text = match[1] if (match := _LITERAL.match(form.text, form.name_end)) else ""
    # Only a scalar can be one, and the grammar need not be loaded for any other.
    is_scalar = text[:1].isdigit() or text[:1] == "-" or text in ("true", "false")
    value = parse_attribute(text) if is_scalar and "." not in text else None
    return int(value) if isinstance(value, int) else None


def lists_of(op: Op, attributes: tuple[str, ...] = ()) -> list[list[Subscript]]:
    """What stands in each `[...]` of a custom form. A generic form has the lists in these attributes."""
    if not op.form.generic:
        return [[op.operands[it.number] if isinstance(it, _Operand) else it for it in each] for each in _lists(op.form)]
    dynamic = iter([each for group in list(operands_by_name(op).values())[1:] for each in group])
    lists = (integers_of(op.form.attribute(name), _LONGEST_LIST) or [] for name in attributes)
    return [[next(dynamic, None) if each == _DYNAMIC else each for each in numbers] for numbers in lists]


class _Operand:
    def __init__(self, number: int) -> None:
        self.number = number


@per_form
def _lists(form: Form) -> list[list[int | _Operand | None]]:
    numbers = {slot: number for number, slot in enumerate(form.operand_slots)}

    def entry(start: int, end: int) -> int | _Operand | None:
        text = form.text[start:end].strip()
        if _NAME.fullmatch(text):
            number = numbers.get(bisect_left(form.name_offsets, start))
            return None if number is None else _Operand(number)
        return int(text) if text.removeprefix("-").isdecimal() and len(text) < 20 else None

    found = []
    for brackets in _BRACKETS.finditer(form.flat, form.name_end):
        first = brackets.start() + 1
        inside = mask(form.text[first : brackets.end() - 1])
        found.append([entry(first + start, first + end) for start, end in split_list(inside, 0, len(inside))])
    return found
