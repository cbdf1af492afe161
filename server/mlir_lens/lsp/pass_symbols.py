"""The passes of a log as symbols, and the functions of the dumps that have not been read."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from mlir_analysis.analyses.references import symbol_reference
from mlir_analysis.ide.extents import last_line
from mlir_analysis.logs.dumps import Dump, Part
from mlir_analysis.logs.passes import Outcome

from .logs import OpenLog
from .open_file import OpenFile

Symbol = dict[str, Any]
"""A `DocumentSymbol` as JSON data. A long log has thousands, and lsprotocol's classes would take seconds."""


def dump_symbols(opened: OpenLog) -> dict[Dump, Symbol]:
    """One for each dump in the file itself that has a header, named for its pass and what that did."""
    own = (dump for dump in opened.log.dumps if dump.chunk.dump is not None and opened.file_of(dump) is opened.file)
    return {dump: _dump_symbol(dump, opened) for dump in own}


def _dump_symbol(dump: Dump, opened: OpenLog) -> Symbol:
    header, run, chunk = dump.header, opened.log.pass_of.get(dump.chunk), dump.chunk
    name, kind = f"Before {header.name}" if header.when == "Before" else header.name, types.SymbolKind.Event
    if run and run.dump is dump and run.outcome is not Outcome.UNKNOWN:
        is_counts = run.counts and run.outcome is Outcome.CHANGED
        name += f" {run.summary()}" if is_counts else f" ({run.summary()})"
        kind = types.SymbolKind.Null if run.outcome is Outcome.UNCHANGED else kind
    subject = run.subject if run else _title(dump.top) if dump.top else ""
    symbol = _symbol(opened.file, name, kind, chunk.start, last_line(chunk))
    return symbol | {"detail": f"{subject} {header.options}".strip()}


def part_symbol(file: OpenFile, part: Part) -> Symbol:
    """A module or a function, with those within it."""
    kind = types.SymbolKind.Function if part.kind.is_function else types.SymbolKind.Module
    symbol = _symbol(file, _title(part), kind, part.rows.start, part.rows.stop - 1)
    children = [part_symbol(file, child) for child in part.children]
    return symbol | {"detail": part.key[0] if part.key[1] else "", "children": children}


def flat(file: OpenFile, symbol: Symbol, container: str = "") -> Iterator[dict[str, Any]]:
    """A symbol and its children as `SymbolInformation`."""
    location = {"uri": file.uri, "range": symbol["range"]}
    container = container or symbol["detail"]
    yield {"name": symbol["name"], "kind": symbol["kind"], "location": location, "containerName": container}
    for child in symbol.get("children", ()):
        yield from flat(file, child, symbol["name"])


def _title(part: Part) -> str:
    return symbol_reference(part.key[1]) if part.key[1] else part.key[0]


def _symbol(file: OpenFile, name: str, kind: types.SymbolKind, first: int, last: int) -> Symbol:
    def through(row: int) -> dict[str, Any]:
        end = file.character((row, len(file.document.lines[row])))
        return {"start": {"line": first, "character": 0}, "end": {"line": row, "character": end}}

    return {"name": name, "kind": kind.value, "range": through(last), "selectionRange": through(first)}


def found_in_log(opened: OpenLog, query: str) -> Iterator[dict[str, Any]]:
    """The passes, and in a long log the functions too, that have `query` in their names in any case."""
    query, file, dumps = query.lower(), opened.file, dump_symbols(opened)
    for symbol in dumps.values():
        yield from flat(file, symbol) if query in symbol["name"].lower() else ()
    for dump, symbol in dumps.items() if file.document.is_long_log else ():
        parts = (part for part in dump.parts() if query in _title(part).lower())
        yield from (next(flat(file, part_symbol(file, part), symbol["name"])) for part in parts)
