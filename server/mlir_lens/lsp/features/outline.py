"""The outline. In a pass log, each dump is an entry named for its pass."""

from collections.abc import Iterable, Iterator
from typing import Any

from lsprotocol import types

from mlir_analysis.analyses.census import Census
from mlir_analysis.ide.outline import OutlineItem, kind_of, outline

from ..logs import OpenLog, open_log
from ..open_file import OpenFile
from ..pass_symbols import Symbol, dump_symbols, flat, part_symbol
from ..server import LensServer
from ..symbols import KINDS, listed
from ..turns import in_turns

_MOST_DUMPS = 2_000
"""A log with more lists only its passes."""


def register(server: LensServer) -> None:
    """Answers with a tree of symbols, or a list for an editor that shows none."""

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    async def document_symbols(params: types.DocumentSymbolParams) -> list[Any] | None:
        if not (file := server.files.get(params.text_document.uri)):
            return None
        await server.read(file)
        opened = await open_log(server, file) if file.document.has_dumps else None
        await in_turns(server, file, _preparing(file))
        document = server.client_capabilities.text_document
        if document and document.document_symbol and document.document_symbol.hierarchical_document_symbol_support:
            tree: list[Symbol] = []
            await in_turns(server, file, _fill_tree(tree, file, opened, server))
            return tree
        if not opened:
            return await in_turns(server, file, map(server.protocol.to_json, listed(file)))
        is_long = file.document.is_long_log
        found = [each for symbol in _passes(opened).values() for each in flat(file, symbol)]
        found += () if is_long else await in_turns(server, file, map(server.protocol.to_json, listed(file)))
        return sorted(found, key=lambda each: each["location"]["range"]["start"]["line"])


def _preparing(file: OpenFile) -> Iterator[None]:
    """In a function of thousands of blocks, each of these takes as long as one step should."""
    for chunk in () if file.document.is_long_log else file.document.chunks:
        chunk.solved(Census)
        yield
        outline(chunk)
        yield


def _passes(opened: OpenLog) -> dict[int, Symbol]:
    """By the row of each dump. A long log is not read for this, and has only modules and functions as children."""
    symbols = dump_symbols(opened)
    for dump, symbol in symbols.items() if opened.file.document.is_long_log and len(symbols) <= _MOST_DUMPS else ():
        if dump.top:
            symbol["children"] = [part_symbol(opened.file, dump.top)]
    return {dump.chunk.start: symbol for dump, symbol in symbols.items()}


def _fill_tree(tree: list[Symbol], file: OpenFile, opened: OpenLog | None, server: LensServer) -> Iterator[None]:
    """Yields after each symbol."""

    def add(entries: Iterable[OutlineItem], siblings: list[Symbol]) -> Iterator[None]:
        for entry in entries:
            siblings.append(symbol := server.protocol.to_json(_symbol(file, entry)))
            if entry.children:
                yield from add(entry.children, symbol.setdefault("children", []))
            yield

    passes, is_long = _passes(opened) if opened else {}, file.document.is_long_log
    for chunk in file.document.chunks:
        symbols: list[Symbol] = []
        yield from add(() if is_long else outline(chunk), symbols)
        if chunk.dump is not None and (symbol := passes.get(chunk.start)):
            tree.append(symbol | {"children": symbols} if symbols else symbol)
        else:
            tree += symbols


def _symbol(file: OpenFile, entry: OutlineItem) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=entry.name,
        detail=entry.detail or None,
        kind=KINDS[kind_of(entry.statement)],
        range=file.range(entry.statement.extent),
        selection_range=file.range(entry.span),
    )
