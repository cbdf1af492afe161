"""The parts of a custom form whose format is not at hand: what its outline, or else the order of its text, tells."""

import re
from typing import Final

from ...definitions.assembly_format import ALL_OPERANDS, ALL_RESULTS
from ...definitions.declarations import FormatOutline
from ..conventional_types import elides_type_prefix
from ..form import Form
from ..type_clause import NAMED_TYPE, TypeClause, Types, type_text
from .grouping import count_mismatch, share_out
from .parts import Mismatch, Parts

# A type; one less its name, as `<f32>`; a mark; or a word.
_CLAUSE_TOKEN: Final = re.compile(rf"({NAMED_TYPE}|<_*>)|->|\{{_*\}}|[\w.]+|\S")
# `A B` and `(A) B`, where a word or an arrow is lost.
_ADJACENT_TYPES: Final = re.compile(rf":\s*(?:\(_*\)|{NAMED_TYPE})(?:\s*,\s*{NAMED_TYPE})*\s+(?={NAMED_TYPE}|\(_*\)$)")


def of_outline(form: Form) -> Parts:
    """Operands count as written in their declared order, unless the outline gives another."""
    parts = Parts(form)
    outline = parts.declaration.outline
    # Where the format itself could not decide, its outline cannot either.
    is_complete = outline is not None and not outline.has_custom_parts and parts.declaration.assembly_format is None
    _group_operands(parts, outline, is_complete)
    _group_results(parts)
    if outline and is_complete and not parts.mismatch:
        if outline.keywords and (adjacent := _ADJACENT_TYPES.search(form.flat, form.name_end)):
            parts.mismatch = Mismatch("op-syntax", f"Expected `{outline.keywords[-1]}`", adjacent.end())
        elif outline.functional and (adjacent := _ADJACENT_TYPES.search(form.flat, form.name_end)):
            parts.mismatch = Mismatch("op-syntax", "Expected `->`", adjacent.end())
        elif outline.types and not elides_type_prefix(form):
            _read_types(parts, outline)
    return parts


def _group_operands(parts: Parts, outline: FormatOutline | None, is_complete: bool) -> None:
    form, declared = parts.form, parts.declaration.operands
    order = list(range(len(declared)))
    numbers = [number for number, slot in enumerate(form.operand_slots) if slot not in form.repeats]
    if outline and ALL_OPERANDS not in outline.operands:
        index_of = {each.name: index for index, each in enumerate(declared)}
        if sorted(outline.operands) == sorted(index_of) and len(index_of) == len(declared):
            order = [index_of[name] for name in outline.operands]
            numbers.sort(key=form.operand_slots.__getitem__)
    written = [declared[index] for index in order]
    if mismatch := count_mismatch(form, written, len(numbers), "operand"):
        # The `%v` of `%v = %x` was only guessed to be no operand.
        may_fit = form.repeats and not count_mismatch(form, written, len(form.operand_slots), "operand")
        parts.mismatch = mismatch if is_complete and not (form.parameters or may_fit) else None
        return
    for index, group in zip(order, share_out(written, len(numbers)), strict=True):
        parts.operands[index] = None if group is None else [numbers[each] for each in group]


def _group_results(parts: Parts) -> None:
    form, declared = parts.form, parts.declaration.results
    count = sum(form.groups)
    if not form.groups:
        if any(each.count != "one" for each in declared):
            return
        count = len(declared)
        parts.result_types = [None] * count
    if mismatch := count_mismatch(form, declared, count, "result"):
        parts.mismatch = parts.mismatch or mismatch._replace(offset=0)
    else:
        parts.results = share_out(declared, count)


def _read_types(parts: Parts, outline: FormatOutline) -> None:
    """Reads those after the last `:`, if there are just as many as the outline calls for."""
    form = parts.form
    clause = TypeClause(form)
    names = outline.types[-outline.types_after_colon :]
    if clause.start < 0 or (not outline.types_after_colon and len(names) > 1):
        return
    if outline.functional:
        if clause.is_function and len(names) == 2:
            _give(parts, names[:1], clause.inputs)
            _give(parts, names[1:], clause.outputs or [])
        return
    types: Types = []
    for token in _CLAUSE_TOKEN.finditer(form.mask, clause.start):
        if token[1]:
            types.append(None if token[1][0] == "<" else type_text(form, *token.span()))
        elif token[0] == "(" and "->" not in outline.keywords:
            return  # It may be a function type.
        elif token[0][0].isalpha() and token[0] not in outline.keywords + outline.optional_keywords:
            return  # It may be a dialect's type, less its name.
    _give(parts, names, types)


def _give(parts: Parts, names: tuple[str, ...], types: Types) -> None:
    groups = [parts.types(name) for name in names]
    if names == (ALL_RESULTS,) and groups == [None] and len(parts.declaration.results) == 1:
        parts.results, parts.result_types = [range(len(types))], list(types)
    elif None not in groups and sum(len(group or ()) for group in groups) == len(types):
        remaining = iter(types)
        for name, group in zip(names, groups, strict=True):
            parts.give_types(name, [next(remaining) for _ in group or ()])
