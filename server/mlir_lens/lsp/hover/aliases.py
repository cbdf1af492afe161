"""Hover on a resource handle: its variable, its aliases, how it got here, and who reads and writes it."""

import heapq

from mlir_analysis.analyses.aliases import UNKNOWN, Aliases, Variable
from mlir_analysis.analyses.aliases.findings import name_of
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.functions import function_of, symbol_name
from mlir_analysis.ir.nodes import Value

from .. import markdown
from ..open_file import OpenFile

_MOST = 6
_MOST_COMPARED = 200
_ACCESSES = {"read": "Read", "write": "Written", "use": "Otherwise used"}


def paragraphs(value: Value, chunk: Chunk, file: OpenFile) -> list[str]:
    aliases = chunk.analysis(Aliases)
    if not aliases.advance(0) or value not in aliases.handles:
        return []

    def link(handle: Value) -> str:
        label, function = markdown.code(name_of(handle)), function_of(handle)
        if function and function is not function_of(value):
            label += f" in {markdown.code('@' + symbol_name(function))}"
        return markdown.link(label, file, handle.span)

    def variable_link(variable: Variable) -> str:
        return markdown.link(
            markdown.text(markdown.shorten(str(variable), 200)), file, aliases.makers(variable)[0].span
        )

    origins = aliases.origins(value)
    shown = heapq.nsmallest(_MOST, origins, key=str)
    if UNKNOWN in origins:
        found = ["**Variable** unknown, so it may be any"]
    elif not origins:
        found = ["**Variable** none: no handle ever gets here"]
    else:
        names = markdown.listing([variable_link(each) for each in shown], len(origins))
        found = [f"**Variable** {names}" if len(origins) == 1 else f"**Variable** one of {names}"]
    others = [handle for handle in aliases.handles_of(value) if handle is not value]
    must = {handle for handle in others[:_MOST_COMPARED] if aliases.must_alias(value, handle)}
    for title, handles in (
        ("Must alias", [each for each in others if each in must]),
        ("May alias", [each for each in others if each not in must]),
    ):
        if handles:
            found.append(f"**{title}** {markdown.listing([link(each) for each in handles[:_MOST]], len(handles))}")
    for variable in shown[:2]:
        if len(path := aliases.path(value, variable)) > 1:
            ends = [*map(link, path)] if len(path) <= _MOST else [*map(link, path[:3]), "…", *map(link, path[-2:])]
            found.append(f"**Path** {' → '.join(ends)}")
    accesses = aliases.accesses(value)
    for kind, title in _ACCESSES.items():
        if ops := [op for op, access in accesses if access == kind]:
            links = [
                markdown.link(f"{markdown.code(op.name)} on line {op.line + 1}", file, op.span) for op in ops[:_MOST]
            ]
            found.append(f"**{title}** by {markdown.listing(links, len(ops))}")
    return found
