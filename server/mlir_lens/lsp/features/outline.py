"""The outline. In a pass log, each dump is an entry named for its pass."""

from lsprotocol import types

from mlir_analysis.ide.extents import last_line
from mlir_analysis.ide.outline import OutlineItem, kind_of, outline
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.logs.dumps import Dump, dumps
from mlir_analysis.syntax.buffer import Span

from ..open_file import OpenFile
from ..server import LensServer
from ..symbols import KINDS, listed


def register(server: LensServer) -> None:
    """Answers with a tree of symbols, or a list for an editor that shows none."""

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    async def document_symbols(
        params: types.DocumentSymbolParams,
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
        if not (file := server.files.get(params.text_document.uri)):
            return None
        await server.read(file)
        passes = dumps(file.document.chunks)
        document = server.client_capabilities.text_document
        if document and document.document_symbol and document.document_symbol.hierarchical_document_symbol_support:
            return _tree(file, passes)
        heads = [_dump(file, chunk, dump, []) for chunk, dump in passes.items()]
        flat = [
            types.SymbolInformation(name=h.name, kind=h.kind, location=types.Location(file.uri, h.range)) for h in heads
        ]
        return sorted([*flat, *listed(file)], key=lambda each: each.location.range.start.line)


def _tree(file: OpenFile, passes: dict[Chunk, Dump]) -> list[types.DocumentSymbol]:
    found = []
    for chunk in file.document.chunks:
        symbols = [_symbol(file, entry) for entry in outline(chunk)]
        found += [_dump(file, chunk, passes[chunk], symbols)] if chunk in passes else symbols
    return found


def _symbol(file: OpenFile, entry: OutlineItem) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=entry.name,
        detail=entry.detail or None,
        kind=KINDS[kind_of(entry.statement)],
        range=file.range(entry.statement.extent),
        selection_range=file.range(entry.span),
        children=[_symbol(file, child) for child in entry.children] or None,
    )


def _dump(file: OpenFile, chunk: Chunk, dump: Dump, children: list[types.DocumentSymbol]) -> types.DocumentSymbol:
    def through(row: int) -> types.Range:
        return file.range(Span((chunk.start, 0), (row, len(chunk.lines[row]))))

    return types.DocumentSymbol(
        name=f"{dump.title} (unchanged)" if dump.is_unchanged else dump.title,
        detail=dump.subject or None,
        kind=types.SymbolKind.Null if dump.is_unchanged else types.SymbolKind.Event,
        range=through(last_line(chunk)),
        selection_range=through(chunk.start),
        children=children or None,
    )
