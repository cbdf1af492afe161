"""Hover on a resource handle: its variable, its aliases, how it got here, and who reads and writes it."""

import heapq
from collections.abc import Callable

from mlir_analysis.analyses.aliases import UNKNOWN, Aliases, Identity, Variable
from mlir_analysis.analyses.aliases.findings import name_of
from mlir_analysis.analyses.aliases.reach import reach_by_name
from mlir_analysis.analyses.census import Census
from mlir_analysis.analyses.excerpts import shorten
from mlir_analysis.definitions.registry import Registry
from mlir_analysis.ide import layouts
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.functions import function_of, symbol_name
from mlir_analysis.ir.nodes import Op, Value
from mlir_analysis.ir.types import type_of

from .. import markdown
from ..open_file import OpenFile
from . import buffers
from .links import statement_link

_MOST = 6
_ACCESSES = {
    ("read", True): "Reads",
    ("read", False): "May read",
    ("write", True): "Writes",
    ("write", False): "May write",
    ("use", True): "Other uses",
    ("use", False): "May use",
}
"""The title for each kind of access, by whether its handle is surely this variable's."""


def paragraphs(value: Value, chunk: Chunk, file: OpenFile) -> list[str]:
    """What is known of the memory that a value refers to, or was read from, and of its layout."""
    layout = buffers.layout(layouts.of_type(type_of(value), value.owner.form.registry))
    return _of_resource(value, chunk, file) + buffers.paragraphs(value, chunk, file) + layout


def _of_resource(value: Value, chunk: Chunk, file: OpenFile) -> list[str]:
    """None for a value that is no resource handle, or while the analysis is still at work."""
    aliases = chunk.ready(Aliases)
    if not aliases or value not in aliases.handles:
        return []

    def link(handle: Value) -> str:
        label, function = markdown.code(name_of(handle)), function_of(handle)
        if function and function is not function_of(value):
            label += f" in {markdown.code('@' + symbol_name(function))}"
        return markdown.link(label, file, handle.span)

    origins = aliases.origins(value)
    shown = heapq.nsmallest(_MOST, origins, key=str)
    found = [_variables(shown, len(origins), aliases, file)]
    others = [handle for handle in aliases.handles_of(value) if handle is not value]
    must = aliases.must_alias(value, others)
    for title, is_sure in ("Must alias", True), ("May alias", False):
        if handles := [each for each in others if (each in must) is is_sure]:
            found.append(f"**{title}** {markdown.listing([*map(link, handles[:_MOST])], len(handles))}")
    found += [_path(path, link) for each in shown[:2] if len(path := aliases.path(value, each)) > 1]
    accesses = [
        (op, (access, value in op.operands or not must.isdisjoint(op.operands)))
        for op, access in aliases.accesses(value)
    ]
    for kind, title in _ACCESSES.items():
        if ops := [op for op, access in accesses if access == kind]:
            found.append(f"**{title}** {markdown.listing([_access(op, value, file) for op in ops[:_MOST]], len(ops))}")
    if any(each.family.is_variable and each.identity is not Identity.LOCAL for each in origins):
        found += _unseen_code(chunk, value.owner.form.registry)
    return found


def _unseen_code(chunk: Chunk, registry: Registry) -> list[str]:
    names = sorted(
        name for name in chunk.solved(Census).op_names if name and not reach_by_name(name, registry).is_closed
    )
    shown = markdown.listing([*map(markdown.code, names[:_MOST])], len(names))
    return [f"**May reach it without a handle** {shown}"] if names else []


def _variables(shown: list[Variable], count: int, aliases: Aliases, file: OpenFile) -> str:
    if not shown or shown == [UNKNOWN]:
        return "**Stands for** " + (
            "an unknown resource, which may be any" if shown else "nothing: no handle gets here"
        )
    labels = (markdown.text(shorten(str(each), 200)) for each in shown)
    links = [markdown.link(text, file, aliases.makers(each)[0].span) for each, text in zip(shown, labels, strict=True)]
    return f"**Stands for** {'one of ' if count > 1 else ''}{markdown.listing(links, count)}"


def _path(path: list[Value], link: Callable[[Value], str]) -> str:
    ends = [*map(link, path)] if len(path) <= _MOST else [*map(link, path[:3]), "…", *map(link, path[-2:])]
    return f"**Path** {' → '.join(ends)}"


def _access(op: Op, value: Value, file: OpenFile) -> str:
    """The value's own users are named further down."""
    return markdown.link(f"line {op.line + 1}", file, op.span) if value in op.operands else statement_link(op, file)
