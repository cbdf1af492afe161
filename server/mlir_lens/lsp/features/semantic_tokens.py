"""Semantic tokens, for the lines in sight only: an editor would ask for a whole file's after each key."""

from lsprotocol import types

from mlir_analysis.analyses.references import companions, namesakes
from mlir_analysis.ide.outline import OutlineKind, kind_of
from mlir_analysis.ir.cursor import Mention, mentions_in
from mlir_analysis.ir.memory import referred_memory
from mlir_analysis.ir.nodes import Value
from mlir_analysis.syntax.buffer import Span

from ..open_file import OpenFile
from ..server import LensServer

_TYPES = ["variable", "parameter", "namespace", "function", "property", "label", "type", "macro"]
_MODIFIERS = ["declaration", "resource", "unused"]
_DECLARATION, _RESOURCE, _UNUSED = 1, 2, 4
_KINDS = {
    OutlineKind.MODULE: "namespace",
    OutlineKind.FUNCTION: "function",
    OutlineKind.GLOBAL: "property",
    OutlineKind.BLOCK: "label",
    OutlineKind.TYPE: "type",
    OutlineKind.ATTRIBUTE: "macro",
}


def register(server: LensServer) -> None:
    """Answers requests for the tokens in a range."""

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, types.SemanticTokensLegend(_TYPES, _MODIFIERS))
    def semantic_tokens(params: types.SemanticTokensRangeParams) -> types.SemanticTokens | None:
        file = server.files.get(params.text_document.uri)
        return types.SemanticTokens(_encoded(file, file.span(params.range))) if file else None


def _encoded(file: OpenFile, span: Span) -> list[int]:
    tokens = sorted(
        (mention.token.statement.locate(mention.token.start), len(mention.text), *style)
        for chunk in file.document.chunks_in(span)
        for mention in mentions_in(chunk, span)
        if (style := _style(mention))
    )
    data: list[int] = []
    last_row = last_start = 0
    for (row, column), length, type, modifiers in tokens:
        if span.start < (row, column + length) and (row, column) < span.end:
            start, end = file.character((row, column)), file.character((row, column + length))
            data += row - last_row, start - last_start if row == last_row else start, end - start, type, modifiers
            last_row, last_start = row, start
    return data


def _style(mention: Mention) -> tuple[int, int] | None:
    target, is_definition = mention.target, mention.is_definition
    modifiers = _DECLARATION if is_definition else 0
    if not isinstance(target, Value):
        return (_TYPES.index(_KINDS[kind_of(target)]), modifiers) if target else None
    values = namesakes(target) if is_definition else [target]
    if any(referred_memory(value) for value in values):
        modifiers |= _RESOURCE
    if is_definition and not any(value.users for value in [*values, *companions(target)]):
        modifiers |= _UNUSED
    return _TYPES.index("variable" if target.op else "parameter"), modifiers
