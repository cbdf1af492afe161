"""Hover."""

from lsprotocol import types

from mlir_analysis.ir.nodes import Value

from ..hover import values
from ..server import LensServer


def register(server: LensServer) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        file = server.files.get(params.text_document.uri)
        found = file.mention_at(params.position) if file else None
        if not file or not found:
            return None
        chunk, mention = found
        if not isinstance(mention.target, Value):
            return None
        text = "\n\n".join(values.paragraphs(mention.target, chunk, file))
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), file.range(mention.token.span))
