"""Types that are written with the sizes of their `?`s, as in `tensor<?x4xf32>{%n}`, and results tied to an operand."""

from bisect import bisect_left
from typing import NamedTuple

from ...lexical import group_end, split_list
from ...syntax.form import Form
from ...syntax.per_form import per_form
from ...syntax.type_clause import skip_blanks, type_list


class SizeList(NamedTuple):
    """One `{%a, %b}`."""

    start: int
    end: int
    operands: list[int]


class WrittenResult(NamedTuple):
    """What a custom form writes for one result: `T{%n}`, `%operand{%n}` or `%operand as T{%n}`."""

    type: str | None
    sizes: list[int]
    """The operands that give its `?`s."""
    tied: int | None
    """The operand whose storage it is."""


@per_form
def size_lists(form: Form) -> list[SizeList]:
    """Those of a custom form, in order."""
    found: list[SizeList] = []
    for number, offset in enumerate(_offsets(form)):
        if found and offset < found[-1].end:
            found[-1].operands.append(number)
        elif form.mask[offset] != "%" and form.mask[start := len(form.mask[:offset].rstrip("_")) - 1] == "{":
            found.append(SizeList(start, group_end(form.mask, start), [number]))
    return found


@per_form
def bare_operands(form: Form) -> list[int]:
    """Those that a custom form writes outside all brackets."""
    flat = form.flat
    return [number for number, offset in enumerate(_offsets(form)) if flat[offset] == "%"]


@per_form
def listed_operands(form: Form) -> list[int]:
    """Those in a custom form's first `(...)`."""
    start = form.flat.find("(")
    return _between(form, start, group_end(form.mask, start)) if start >= 0 else []


@per_form
def written_results(form: Form) -> list[WrittenResult]:
    """Those after a custom form's `->`. Without one, the last list of sizes is that of the only result."""
    flat, lists = form.flat, size_lists(form)
    if (arrow := flat.find("->")) < 0:
        return [WrittenResult(None, lists[-1].operands if lists else [], None)]
    start = skip_blanks(flat, arrow + 2)
    if flat.startswith("(", start):
        spans = list(split_list(form.mask, start + 1, group_end(form.mask, start) - 1))
    else:
        spans = [(start, end if (end := flat.find("=", start)) > 0 else len(flat))]
    found = []
    for start, end in spans:
        sizes = next((each.operands for each in lists if start <= each.start < end), [])
        tied = _between(form, start, end) if form.mask.startswith("%", skip_blanks(form.mask, start)) else []
        found.append(WrittenResult([*type_list(form, start, end), None][0], sizes, tied[0] if tied else None))
    return found


def _between(form: Form, start: int, end: int) -> list[int]:
    offsets = _offsets(form)
    return list(range(bisect_left(offsets, start), bisect_left(offsets, end)))


@per_form
def _offsets(form: Form) -> list[int]:
    return [form.name_offsets[slot] for slot in form.operand_slots]
