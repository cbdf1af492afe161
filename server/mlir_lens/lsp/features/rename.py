"""Rename."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mlir_analysis.rewrites.rename import current_name, rename

from ..server import LensServer


def register(server: LensServer) -> None:
    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        file = server.files.get(params.text_document.uri)
        found = file.mention_at(params.position) if file else None
        if not file or not found or not found[1].target:
            return None
        span, name = current_name(found[1])
        return types.PrepareRenamePlaceholder(file.range(span), name)

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    def rename_at(params: types.RenameParams) -> types.WorkspaceEdit | None:
        file = server.files.get(params.text_document.uri)
        found = file.mention_at(params.position) if file else None
        if not file or not found or not (target := found[1].target):
            return None
        rewrite = rename(target, params.new_name, found[0])
        if rewrite.refusals:
            raise JsonRpcException(rewrite.refusals[0].message, types.LSPErrorCodes.RequestFailed)
        return server.workspace_edit(file, rewrite.edits)
