"""Hover on an op's name, or on one of its constants."""

from collections.abc import Sequence

from mlir_analysis.analyses.constants import constants
from mlir_analysis.analyses.excerpts import shorten, summarised
from mlir_analysis.analyses.names import Names
from mlir_analysis.ide.outline import title_of
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.cursor import name_token
from mlir_analysis.ir.flow import callees, data_operands
from mlir_analysis.ir.nodes import Op, Value
from mlir_analysis.ir.types import type_of
from mlir_analysis.syntax.form import expand_aliases

from .. import markdown
from ..open_file import OpenFile

_MOST_LISTED = 8
_MOST_ATTRIBUTES = 16
_WIDTH = 160
_LONGEST_LISTED = 1_000_000
"""A longer op is a constant, and finding its other attributes could take seconds."""


def paragraphs(op: Op, chunk: Chunk, file: OpenFile) -> list[str]:
    """An op's name, operands, results, attributes and callees."""
    form = op.form
    found = [markdown.block(f"{form.wrapper} wraps {op.name}" if form.wrapper else shorten(op.name, _WIDTH))]
    found += _operands(op, op.operands)
    found += _values("Results", op.results, [value.name or "_" for value in op.results[:_MOST_LISTED]])
    found += _attributes(op, chunk)
    if called := [each for each in callees(op) if each and each.form.symbol]:
        links = [_symbol_link(each, file) for each in called[:_MOST_LISTED]]
        found.append(f"**Calls** {markdown.listing(links, len(called))}")
    if op.results and (name := chunk.analysis(Names).location_name(op.results[0])):
        found.append(f"**Location** {markdown.code(name)}")
    return found


def signalled_by(token: Value) -> list[str]:
    """An island's control token has no data. What matters is the op that it stands for."""
    op = token.op
    if not op or not op.form.wrapper or token is not op.results[-1]:
        return []
    return [f"**Signals** that {markdown.code(op.name)} has run", *_operands(op, data_operands(op))]


def constant_at(op: Op, offset: int) -> list[str]:
    """A summary of the constant that an offset lies in."""
    text, aliases = op.form.text, op.form.aliases
    for constant in constants(text, aliases, 0, offset + len("dense_resource<")):
        if constant.start <= offset < constant.end:
            return [markdown.block(summarised(text, aliases, _WIDTH, constant.start, constant.end))]
    return []


def _operands(op: Op, operands: Sequence[Value | None]) -> list[str]:
    return _values("Operands", operands, [op.names[slot] for slot in op.form.operand_slots[:_MOST_LISTED]])


def _symbol_link(op: Op, file: OpenFile) -> str:
    return markdown.link(markdown.code(title_of(op)), file, name_token(op).span)


def _values(title: str, values: Sequence[Value | None], names: list[str]) -> list[str]:
    types = (value and type_of(value) for value in values)
    lines = [f"{name} : {type}" if type else name for name, type in zip(names, types, strict=False)]
    return _section(title, lines, len(values))


def _attributes(op: Op, chunk: Chunk) -> list[str]:
    form, aliases, lines = op.form, chunk.aliases.expansions, []
    entries = form.entries if len(form.text) <= _LONGEST_LISTED else {}
    for name, entry in list(entries.items())[:_MOST_ATTRIBUTES]:
        value = summarised(form.text, aliases, _WIDTH, entry.value, entry.end)
        value = summarised(expand_aliases(value, aliases), aliases, _WIDTH)
        lines.append(f"{name} = {' '.join(value.split())}" if value else name)
    # A custom form may write its constant with no name.
    if not lines and not op.regions and (constant := next(constants(form.text, aliases), None)):
        return _section("Value", [summarised(form.text, aliases, _WIDTH, constant.start)], 1)
    return _section("Attributes", lines, len(entries))


def _section(title: str, lines: list[str], total: int) -> list[str]:
    lines = [shorten(line, 2 * _WIDTH) for line in lines]
    if total > len(lines):
        lines.append(f"// and {total - len(lines):,} more")
    return [f"**{title}**", markdown.block("\n".join(lines))] if lines else []
