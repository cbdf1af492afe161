"""Finds the value or op that a command's argument names."""

from mlir_analysis import Document
from mlir_analysis.analyses.slices import Item, item_at
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.functions import function_of, symbol_name
from mlir_analysis.ir.nodes import Formed

from .files import InputError

VALUE_HELP = "%%name, @function:%%name, LINE or LINE:COLUMN, counted from 1"
_MOST_CHOICES = 5


def find_item(document: Document, written: str) -> tuple[Chunk, Item]:
    """What is written as `VALUE_HELP` says, and the chunk that has it."""
    return (_at_position if written[:1].isdecimal() else _by_name)(document, written)


def _at_position(document: Document, written: str) -> tuple[Chunk, Item]:
    line, _, column = written.partition(":")
    if not (line + column).isdecimal() or len(written) > 20:
        raise InputError(f"{written!r} is not LINE or LINE:COLUMN")
    position = int(line) - 1, int(column or 1) - 1
    chunk = document.chunk_at(position[0]) if position[0] < len(document.lines) else None
    if not chunk or not (item := item_at(chunk, document.buffer.clamp(position))):
        raise InputError(f"no value or op stands at {written}")
    return chunk, item


def _by_name(document: Document, written: str) -> tuple[Chunk, Item]:
    function, _, name = written.rpartition(":")
    name, function = "%" + name.removeprefix("%"), function.removeprefix("@")
    found = {
        value.span.start: (chunk, value)
        for chunk in document.chunks
        for statement in chunk.body.walk()
        if isinstance(statement, Formed)
        for value in statement.defined
        if name in (value.name, f"{value.name}#0")
        if not function or ((owner := function_of(value)) and symbol_name(owner) == function)
    }
    if not found:
        raise InputError(f"no value is called {written}")
    if len(found) > 1:
        places = ", ".join(f"{line + 1}:{column + 1}" for line, column in list(found)[:_MOST_CHOICES])
        raise InputError(f"{len(found):,} values are called {written}; give a position, such as {places}")
    return found.popitem()[1]
