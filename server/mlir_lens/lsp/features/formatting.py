"""Formatting, which only mends indentation."""

from lsprotocol import types

from ..server import LensServer

_WIDEST = 16


def register(server: LensServer) -> None:
    """Answers requests to format a file or a range."""

    def edits(uri: str, options: types.FormattingOptions, rows: range | None) -> list[types.TextEdit] | None:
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
        return file.text_edits(file.condensed([edit for chunk in chunks for edit in indent(chunk, unit, rows).edits]))

    @server.feature(types.TEXT_DOCUMENT_FORMATTING)
    def format_document(params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
        return edits(params.text_document.uri, params.options, None)

    @server.feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)
    def format_range(params: types.DocumentRangeFormattingParams) -> list[types.TextEdit] | None:
        start, end = params.range.start, params.range.end
        rows = range(start.line, max(start.line + 1, end.line + bool(end.character)))
        return edits(params.text_document.uri, params.options, rows)
