"""Gives all of a chunk's values new names at once. Naming and stripping differ only in the names they pick."""

import re
from collections.abc import Callable, Iterator

from ..analyses.references import written_value
from ..analyses.verification import chunk_errors
from ..ir.chunk import Chunk
from ..ir.cursor import values_by_slot
from ..ir.functions import is_function
from ..ir.nodes import Formed, Op, Statement, Value
from ..syntax.buffer import Position, Span, TextEdit
from .rewrite import Rewrite

Namer = Callable[[set[str]], Callable[[str], str]]
"""Takes the names that stay. Gives a function that makes a new, unique name of each stem."""

_WOULD_JOIN = re.compile(r"[A-Za-z_$.\-]")
_UNBOUND = ("syntax", "value-undefined", "value-redefined")


def name_edit(start: Position, old: str, new: str, chunk: Chunk) -> TextEdit:
    """Replaces one name, with a blank after it where the next token would join it."""
    row, end = start[0], start[1] + len(old)
    # `%0-1` is a difference, but `%i-1` is a name.
    if old[1].isdigit() and _WOULD_JOIN.match(chunk.lines[row], end):
        new += " "
    return TextEdit(Span(start, (row, end)), new)


def is_port(value: Value) -> bool:
    """In the header of `hw.module` and its like, an argument's name is also the name of a port."""
    form, op = value.owner.form, value.region.op
    return bool(form.symbol and op and not value.op and not form.is_known and not is_function(op))


def may_rename(value: Value) -> bool:
    """Whether a value has a name that means nothing but itself."""
    return value.is_written and not is_port(value)


def rename_values(chunk: Chunk, stem_of: Callable[[Value], str], namer: Namer) -> Rewrite:
    """A value whose stem is empty keeps its name."""
    if errors := [error for error in chunk_errors(chunk) if error.code.startswith(_UNBOUND)]:
        return Rewrite(refusals=sorted(errors, key=lambda error: error.span))
    edits: list[TextEdit] = []
    for statements in _namespaces(chunk):
        names = _pick_names(statements, stem_of, namer)
        for statement in statements if names else ():
            edits += _edits(statement, names, chunk)
    return Rewrite(edits)


def _namespaces(chunk: Chunk) -> Iterator[list[Formed]]:
    """Groups of statements, each in the order of the text, such that no name passes from one to another."""
    body = chunk.body
    groups: list[list[Statement]] = [body.items] if body.scope else [[op] for op in body.ops]
    for group in groups:
        first = group[0]
        if isinstance(first, Op) and not first.parent.scope and not any(region.scope for region in first.regions):
            groups += [[op] for region in first.regions for op in region.ops]
        else:
            yield [each for statement in group for each in _with_nested(statement) if isinstance(each, Formed)]


def _with_nested(statement: Statement) -> Iterator[Statement]:
    yield statement
    for region in statement.regions if isinstance(statement, Op) else ():
        yield from region.walk()


def _pick_names(statements: list[Formed], stem_of: Callable[[Value], str], namer: Namer) -> dict[Value, str]:
    stems: list[tuple[Formed, int, str]] = []
    kept: set[str] = set()
    for statement in statements:
        form, slots = statement.form, set[int]()
        for value in statement.defined:
            if value.slot not in slots and may_rename(value) and (stem := stem_of(value)):
                slots.add(value.slot)
                stems.append((statement, value.slot, stem))
        if len(slots) + len(form.operand_slots) < len(statement.names):
            slots.update(form.operand_slots)
            kept.update(name for slot, name in enumerate(statement.names) if slot not in slots)
        if isinstance(statement, Op) and None in statement.operands:
            kept.update(statement.names[slot] for slot, value in values_by_slot(statement).items() if not value)
    # `%x.ctl` is implied by `%x`, so it takes that name as well.
    unique = namer(kept | {name.partition(".")[0] for name in kept})
    picked = {(statement, slot): unique(stem) for statement, slot, stem in stems}
    return {
        value: name
        for statement in statements
        for value in statement.defined
        if (name := picked.get((statement, value.slot if value.slot >= 0 else written_value(value).slot)))
    }


def _edits(statement: Formed, names: dict[Value, str], chunk: Chunk) -> Iterator[TextEdit]:
    name_offsets = statement.form.name_offsets
    for slot, value in values_by_slot(statement).items():
        if value and slot >= 0 and (new := names.get(value)):
            old = (value if value.slot >= 0 else written_value(value)).name.partition("#")[0]
            if new != old:
                yield name_edit(statement.locate(name_offsets[slot]), old, new, chunk)
