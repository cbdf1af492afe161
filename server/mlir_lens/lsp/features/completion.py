"""Completion, and the documentation of its items."""

from typing import Any

from lsprotocol import types

from mlir_analysis import default_registry
from mlir_analysis.ide.reference import reference_of

from .. import check_variables, markdown
from ..hover import reference
from ..server import LensServer


def register(server: LensServer) -> None:
    """Answers `textDocument/completion`, and adds an item's documentation once it is selected."""
    options = types.CompletionOptions(trigger_characters=[*"%@^!#.["], resolve_provider=True)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, options)
    def completion(params: types.CompletionParams) -> dict[str, Any] | types.CompletionList | None:
        if not (cursor := server.cursor(params)):
            return None
        in_check = check_variables.completion(cursor)
        if in_check or (params.context and params.context.trigger_character == "["):
            return in_check
        from ..completion_items import completion_list

        return completion_list(cursor, bool(_item_capabilities(server).snippet_support))

    @server.feature(types.COMPLETION_ITEM_RESOLVE)
    def resolve(item: types.CompletionItem) -> types.CompletionItem:
        if isinstance(item.data, str) and (found := reference_of(default_registry(), item.data)):
            text = "\n\n".join(reference.paragraphs(found))
            item.documentation = markdown.content(text, _item_capabilities(server).documentation_format)
        return item


def _item_capabilities(server: LensServer) -> types.ClientCompletionItemOptions:
    document = server.client_capabilities.text_document
    offered = document.completion.completion_item if document and document.completion else None
    return offered or types.ClientCompletionItemOptions()
