"""Folding ranges."""

from typing import Any

from lsprotocol import types

from mlir_analysis.ide.extents import folds

from ..logs import open_log
from ..server import LensServer
from ..turns import in_turns


def register(server: LensServer) -> None:
    """Answers requests for folding ranges."""

    @server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    async def folding_ranges(params: types.FoldingRangeParams) -> list[Any] | None:
        if not (file := server.files.get(params.text_document.uri)):
            return None
        opened = await open_log(server, file) if file.document.is_long_log else None
        await server.read(file)
        dumps = [dump for dump in opened.log.dumps if not dump.chunk.is_read] if opened else []
        unread = {dump.chunk: [part.rows for part in dump.parts()] for dump in dumps}
        document = server.client_capabilities.text_document
        limit = document.folding_range.range_limit if document and document.folding_range else None
        found = folds(file.document.chunks, limit, unread)
        ranges = (types.FoldingRange(start_line=first, end_line=last, kind=kind) for first, last, kind in found)
        return await in_turns(server, file, map(server.protocol.to_json, ranges))
