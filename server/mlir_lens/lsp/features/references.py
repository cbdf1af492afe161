"""References and highlights."""

from lsprotocol import types

from mlir_analysis.analyses.references import definition, uses
from mlir_analysis.ide.graph import is_handle, origins_for
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.cursor import Mention
from mlir_analysis.ir.nodes import Value
from mlir_analysis.syntax.buffer import Span

from .. import check_variables
from ..server import LensServer


def register(server: LensServer) -> None:
    """Answers requests for a name's references and highlights."""

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def references(params: types.ReferenceParams) -> list[types.Location] | None:
        if check := check_variables.at(server.cursor(params)):
            file, variable = check
            wanted = (
                each
                for each in variable.occurrences()
                if params.context.include_declaration or not each.variable.definition
            )
            return [file.location(each.span) for each in wanted]
        if not (named := server.named(params)):
            return None
        file, chunk, mention, target = named
        through_aliases = accesses(mention, chunk) if server.settings.references_through_aliases else []
        spans = through_aliases or [token.span for token in uses(mention, chunk)]
        if params.context.include_declaration:
            spans.insert(0, definition(target).span)
        return [file.location(span) for span in spans]

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    def highlights(params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
        if check := check_variables.at(server.cursor(params)):
            file, variable = check
            kinds = types.DocumentHighlightKind
            return [
                types.DocumentHighlight(file.range(each.span), kinds.Write if each.variable.definition else kinds.Read)
                for each in variable.occurrences()
            ]
        if not (named := server.named(params)):
            return None
        file, chunk, mention, target = named
        written = types.DocumentHighlight(file.range(definition(target).span), types.DocumentHighlightKind.Write)
        tokens = uses(mention, chunk)
        return [
            written,
            *(types.DocumentHighlight(file.range(t.span), types.DocumentHighlightKind.Read) for t in tokens),
        ]


def accesses(mention: Mention, chunk: Chunk) -> list[Span]:
    """Each op that reads, writes, frees or uses a handle's variable or buffer, through any alias."""
    if not isinstance(value := mention.target, Value) or not is_handle(value):
        return []
    return [*dict.fromkeys(op.span for op, _ in origins_for(value, chunk).accesses(value))]
