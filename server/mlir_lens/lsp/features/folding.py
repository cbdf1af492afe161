"""Folding ranges."""

from lsprotocol import types

from mlir_analysis.ide.extents import folds

from ..server import LensServer


def register(server: LensServer) -> None:
    """Answers requests for folding ranges."""

    @server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    async def folding_ranges(params: types.FoldingRangeParams) -> list[types.FoldingRange] | None:
        if not (file := server.files.get(params.text_document.uri)):
            return None
        await server.read(file)
        document = server.client_capabilities.text_document
        limit = document.folding_range.range_limit if document and document.folding_range else None
        found = folds(file.document.chunks, limit)
        return [types.FoldingRange(start_line=first, end_line=last, kind=kind) for first, last, kind in found]
