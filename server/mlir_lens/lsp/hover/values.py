"""Hover on a value."""

import heapq

from mlir_analysis.analyses.names import Names
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.functions import is_output
from mlir_analysis.ir.nodes import Op, Value, position_of
from mlir_analysis.ir.types import type_of

from .. import markdown
from ..open_file import OpenFile
from . import aliases, shapes

_MOST_USERS = 6


def paragraphs(value: Value, chunk: Chunk, file: OpenFile) -> list[str]:
    type = type_of(value)
    found = [markdown.block(f"{value.name} : {markdown.shorten(type, 400)}" if type else value.name)]
    found += shapes.paragraphs(value, chunk, file)
    found += aliases.paragraphs(value, chunk, file)
    if (names := chunk.analysis(Names)).advance(0):
        found.append(f"**Name** {markdown.code(names.name(value))}")
    return [*found, _definition(value, file), _users(value, file)]


def _op_link(op: Op, file: OpenFile) -> str:
    return markdown.link(f"{markdown.code(op.name)} on line {op.line + 1}", file, op.span)


def _definition(value: Value, file: OpenFile) -> str:
    if op := value.op:
        return f"**Defined** by {_op_link(op, file)}" + (f", as result {value.index}" if len(op.results) > 1 else "")
    owner, parent = value.owner, value.region.op
    if parent and (owner is parent or owner is value.region.items[0]):
        owner = parent
    name = f"@{owner.form.symbol.name}" if owner.form.symbol else owner.name
    return f"**Defined** as argument {value.index} of {markdown.link(markdown.code(name), file, value.span)}"


def _users(value: Value, file: OpenFile) -> str:
    if not (users := set(value.users)):
        return "**Unused**"
    links = [_op_link(user, file) for user in heapq.nsmallest(_MOST_USERS, users, key=position_of)]
    return f"**Used** by {markdown.listing(links, len(users))}" + (". It is an output" if is_output(value) else "")
