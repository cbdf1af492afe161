"""References and highlights."""

from lsprotocol import types

from mlir_analysis.analyses.references import definition, uses

from ..server import LensServer


def register(server: LensServer) -> None:
    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def references(params: types.ReferenceParams) -> list[types.Location] | None:
        file = server.files.get(params.text_document.uri)
        found = file.mention_at(params.position) if file else None
        if not file or not found or not (target := found[1].target):
            return None
        spans = [token.span for token in uses(found[1], found[0])]
        if params.context.include_declaration:
            spans.insert(0, definition(target).span)
        return [file.location(span) for span in spans]

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    def highlights(params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
        file = server.files.get(params.text_document.uri)
        found = file.mention_at(params.position) if file else None
        if not file or not found or not (target := found[1].target):
            return None
        written = types.DocumentHighlight(file.range(definition(target).span), types.DocumentHighlightKind.Write)
        tokens = uses(found[1], found[0])
        return [
            written,
            *(types.DocumentHighlight(file.range(t.span), types.DocumentHighlightKind.Read) for t in tokens),
        ]
