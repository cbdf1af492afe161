"""Formatting, which only mends indentation."""

from lsprotocol import types

from mlir_analysis.ir.chunk import Chunk

from ..server import SMALL_FILE, LensServer
from ..turns import in_turns

_WIDEST = 16


def register(server: LensServer) -> None:
    """Answers requests to format a file or a range."""

    async def edits(uri: str, options: types.FormattingOptions, rows: range | None) -> list[types.TextEdit] | None:
        from mlir_analysis.rewrites.indentation import indent

        if not (file := server.files.get(uri)):
            return None
        unit = " " * max(1, min(options.tab_size, _WIDEST)) if options.insert_spaces else "\t"
        chunks = [
            each
            for each in file.document.chunks_in_use
            if not rows or (each.start < rows.stop and rows.start < each.end)
        ]
        # In a log, what looks like indentation to the reader may be a prefix, or other text.
        lines = file.document.lines
        chunks = [c for c in chunks if c.lines is lines or c.lines[c.start : c.end] == lines[c.start : c.end]]
        steps = (indent(chunk, unit, part).edits for chunk in chunks for part in _parts(chunk, rows))
        return file.text_edits(file.condensed([edit for step in await in_turns(server, file, steps) for edit in step]))

    @server.feature(types.TEXT_DOCUMENT_FORMATTING)
    async def format_document(params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
        return await edits(params.text_document.uri, params.options, None)

    @server.feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)
    async def format_range(params: types.DocumentRangeFormattingParams) -> list[types.TextEdit] | None:
        start, end = params.range.start, params.range.end
        rows = range(start.line, max(start.line + 1, end.line + bool(end.character)))
        return await edits(params.text_document.uri, params.options, rows)


def _parts(chunk: Chunk, rows: range | None) -> list[range]:
    """Those of the rows that lie in a chunk, in stretches short enough for one turn."""
    start, end = (max(chunk.start, rows.start), min(chunk.end, rows.stop)) if rows else (chunk.start, chunk.end)
    return [range(row, min(row + SMALL_FILE, end)) for row in range(start, end, SMALL_FILE)]
