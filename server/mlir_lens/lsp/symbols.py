"""Outline entries in the protocol's terms."""

from collections.abc import Iterator

from lsprotocol import types

from mlir_analysis.ide.outline import OutlineKind, flattened, kind_of, outline

from .open_file import OpenFile

KINDS = {
    OutlineKind.MODULE: types.SymbolKind.Module,
    OutlineKind.FUNCTION: types.SymbolKind.Function,
    OutlineKind.GLOBAL: types.SymbolKind.Variable,
    OutlineKind.BLOCK: types.SymbolKind.Key,
    OutlineKind.TYPE: types.SymbolKind.Struct,
    OutlineKind.ATTRIBUTE: types.SymbolKind.Constant,
}


def listed(file: OpenFile, query: str = "") -> Iterator[types.SymbolInformation]:
    """The entries with `query` in their names, in any case."""
    query = query.lower()
    for chunk in file.document.chunks:
        for entry, container in flattened(outline(chunk), chunk.dump or ""):
            if query in entry.name.lower():
                kind, location = KINDS[kind_of(entry.statement)], file.location(entry.span)
                yield types.SymbolInformation(
                    name=entry.name, kind=kind, location=location, container_name=container or None
                )
