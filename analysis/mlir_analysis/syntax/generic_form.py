"""The generic form, which MLIR's grammar fixes in full, so that any departure is an error."""

import re
from typing import Final

from ..lexical import SUFFIX, char_at, group_end, unquote
from ..lexical.masks import element_end
from .form import Form, Successor, SymbolName
from .scanner import Fault
from .type_clause import after_arrow, skip_blanks, type_at, type_end, type_text

# `(%, %)`
_OPERANDS: Final = re.compile(r"\s*+\(\s*+(?:%\s*+(?:,\s*+%\s*+|)*+|)?+\)")
# `[^bb1] <___> ({}, {}) {___}`: successors, properties, regions and attributes.
_MIDDLE: Final = re.compile(
    r"\s*+(\[[^\]]*+\])?\s*+(?:<_*+>|)?+\s*+(?:\(\s*+\{\}\s*+(?:,\s*+\{\}\s*+|)*+\)|)?+\s*+(?:\{_*+\}|)?+\s*+"
)
_LABEL: Final = re.compile(rf"\^{SUFFIX}")


def read_generic(form: Form) -> Fault | None:
    """Fills in what follows the op's quoted name."""
    masked = form.mask
    form.generic = True
    if "sym_name" in form.text and (entry := form.entries.get("sym_name")) and form.text[entry.value :].startswith('"'):
        end = group_end(form.text, entry.value)
        form.symbol = SymbolName(unquote(form.text[entry.value : end]), entry.value, end)
    operands = _OPERANDS.match(masked, form.name_end)
    middle = operands and _MIDDLE.match(masked, operands.end())
    if not operands or not middle:
        return Fault("syntax-op", "Expected a list of operands, such as `(%a, %b)`, after the op's name")
    if middle[1]:
        labels = _LABEL.finditer(masked, *middle.span(1))
        form.successors = tuple(Successor(label[0], label.start(), None) for label in labels)
    if char_at(masked, middle.end()) != ":":
        return Fault("syntax-op", "Expected `:` and the op's type, such as `(i32) -> i32`", middle.end())
    start = skip_blanks(masked, middle.end() + 1)
    if char_at(masked, start) == "!" and type_end(masked, start) == len(masked):
        return _read_aliased_type(form, start)
    types = _function_type(form, start)
    if isinstance(types, Fault):
        return types
    return _assign(form, *types, start)


def _read_aliased_type(form: Form, start: int) -> Fault | None:
    form.computes_types = True
    types = _function_type(Form(form.registry, (type_at(form, start) or "",), "", None, {}), 0)
    return None if isinstance(types, Fault) else _assign(form, *types, start)


def _assign(form: Form, inputs: list[str], outputs: list[str], offset: int) -> Fault | None:
    count = len(form.operand_slots) - form.controls
    if len(inputs) != count:
        return Fault("syntax-op", f"The op has {count} operands, but its type lists {len(inputs)}", offset)
    form.operand_types = tuple(inputs) + (None,) * form.controls
    results = (*outputs, form.syntax.control_result) if form.wrapper else tuple(outputs)
    if form.groups and form.result_count != len(results):
        return Fault("syntax-op", f"The op names {form.result_count} results, but has {len(results)}", 0)
    form.result_types = results
    return None


def _function_type(form: Form, start: int) -> tuple[list[str], list[str]] | Fault:
    masked = form.mask
    close = group_end(masked, start) if char_at(masked, start) == "(" else -1
    if close < 0 or (results := after_arrow(masked, close)) < 0:
        return Fault("syntax-op", "Expected a function type, such as `(i32) -> i32`", start)
    inputs = _types(form, start + 1, close - 1)
    start = results
    if char_at(masked, start) == "(":
        end = group_end(masked, start)
        outputs = _types(form, start + 1, end - 1)
    else:
        end = type_end(masked, start)
        outputs = [type_text(form, start, end)]
    if end < 0:
        return Fault("syntax-type", "Expected a type", start)
    if isinstance(inputs, Fault):
        return inputs
    if isinstance(outputs, Fault):
        return outputs
    if end < len(masked):
        return Fault("syntax-op", "Unexpected text after the op's type", skip_blanks(masked, end))
    return inputs, outputs


def _types(form: Form, start: int, end: int) -> list[str] | Fault:
    masked, types = form.mask, []
    while (first := skip_blanks(masked, start)) < end:
        stop, comma = type_end(masked, first), element_end(masked, first, end)
        if stop < 0:
            return Fault("syntax-type", "Expected a type", first)
        if skip_blanks(masked, stop) < comma:
            return Fault("syntax-type", "Expected `,` or `)` after a type", skip_blanks(masked, stop))
        types.append(type_text(form, first, stop))
        start = comma + 1
    return types
