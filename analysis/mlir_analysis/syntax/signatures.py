"""The types that a function takes and returns."""

import re
from typing import NamedTuple

from ..attributes import FunctionType
from ..lexical import group_end, split_list
from .form import Form
from .per_form import per_form
from .type_clause import Types, skip_blanks, type_at, type_list

_ARGUMENT_NAME = re.compile(r"\s*%\s*:")  # The `%a:` of `%a: i32`
_ARROW = re.compile(r"\s*->\s*")


class Signature(NamedTuple):
    """None stands for a type that cannot be read, and for the `...` of a variadic function."""

    inputs: Types
    results: Types


@per_form
def signature_of(form: Form) -> Signature | None:
    """That of `@name(%a: A, B) -> R`, or of a generic function. None where the text is otherwise."""
    if form.fault or not form.symbol:
        return None
    if form.generic:
        type = form.attribute("function_type")
        if not isinstance(type, FunctionType):
            return None
        return Signature([str(each) for each in type.inputs], [str(each) for each in type.results])
    masked = form.mask
    start = skip_blanks(masked, form.symbol.end)
    end = group_end(masked, start) if masked.startswith("(", start) else -1
    if end < 0:
        return None
    inputs: Types = []
    for first, last in split_list(masked, start + 1, end - 1):
        name = _ARGUMENT_NAME.match(masked, first, last)
        inputs.append(type_at(form, name.end() if name else first))
    arrow = _ARROW.match(masked, end)
    if not arrow:
        return Signature(inputs, [])
    if masked.startswith("(", arrow.end()):
        return Signature(inputs, type_list(form, arrow.end(), group_end(masked, arrow.end())))
    return Signature(inputs, [type_at(form, arrow.end())])
