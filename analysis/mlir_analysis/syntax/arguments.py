"""Puts another argument in a function's header. A model's has thousands, and may be half a megabyte long."""

from typing import Final

from ..lexical import Characters, balanced_end, char_at
from ..lexical.masks import element_end
from ..lexical.names import cut_names
from .form import Form, Parameter
from .forms import Forms

_PLAIN: Final = Characters(r'^,"()\[\]{}<>\-')


def argument_range(form: Form, slot: int) -> tuple[int, int] | None:
    """The offsets of `%name: type {attributes}`. None unless it is well set apart from the rest of a sound header."""
    if not _lists_arguments(form):
        return None
    start = form.name_offsets[slot]
    end = _argument_end(form.text, start)
    if char_at(form.text, end) not in (",", ")") or element_end(form.mask, start, end) != end:
        return None
    holds_another = any(offset < end for offset in form.name_offsets[slot + 1 : slot + 2])
    is_in_another = any(each.type_end > start for each in form.parameters[:slot])
    return None if holds_another or is_in_another else (start, end)


def _lists_arguments(form: Form) -> bool:
    """Whether it is a function's header whose names are all its arguments."""
    if not (form.definition.is_function and form.symbol) or form.generic or form.fault:
        return False
    if form.groups or form.references or form.successors or len(form.region_ends) != 1:
        return False
    has_arguments = 0 < len(form.parameters) == len(form.name_offsets)
    return has_arguments and form.text[form.symbol.end : form.name_offsets[0]].strip() == "("


def with_argument(forms: Forms, form: Form, slot: int, written: str) -> tuple[Form, str] | None:
    """The form that has this text for one argument, and the argument's name.

    None if the text is anything but one whole argument, for it may then change how the rest is read.
    """
    names: list[str] = []
    cut = cut_names(written, names)
    old = argument_range(form, slot)
    if not old or len(names) != 1 or cut[0] != "\0" or _argument_end(written, 0) != len(written) or "//" in written:
        return None
    if "<<" in written or form.text.find("<<", *old) >= 0:  # Only the first `<<NULL VALUE>>` of a form is an error.
        return None
    (header, rest), dialect, _ = form.source
    first = form.name_offsets[0]
    alone = forms.get((f"{header[:first]}{cut}) {{", "}"), dialect, None)
    if argument_range(alone, 0) != (first, first + len(cut)):
        return None

    start, end = old
    growth, shift = len(cut) - (end - start), start - first
    masked = "".join([form.mask[:start], alone.mask[first : first + len(cut)], form.mask[end:]])
    new = Form(
        form.registry, ("".join([header[:start], cut, header[end:]]), rest), dialect, None, alone.aliases, masked
    )
    new.take_structure(form)
    new.symbol = form.symbol
    new.parameters = (
        *form.parameters[:slot],
        _moved(alone.parameters[0], slot, shift),
        *[_moved(each, each.slot, growth) for each in form.parameters[slot + 1 :]],
    )
    new.alias_uses = (
        *[(name, offset) for name, offset in form.alias_uses if offset < start],
        *[(name, offset + shift) for name, offset in alone.alias_uses if offset >= first],
        *[(name, offset + growth) for name, offset in form.alias_uses if offset >= end],
    )
    return new, names[0]


def _argument_end(text: str, position: int) -> int:
    """Passes over strings and closed groups, up to a comma or to a bracket that begins none."""
    while True:
        position = _PLAIN.skip(text, position)
        if char_at(text, position) == "-":
            position += 2 if char_at(text, position + 1) == ">" else 1
        elif (end := balanced_end(text, position)) > 0:
            position = end
        else:
            return position


def _moved(parameter: Parameter, slot: int, by: int) -> Parameter:
    return Parameter(slot, parameter.region, parameter.type, parameter.type_end + by if parameter.type_end >= 0 else -1)
