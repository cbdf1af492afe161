"""Rename."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mlir_analysis.rewrites.rename import current_name, rename

from ..server import LensServer


def register(server: LensServer) -> None:
    """Answers with a rename's edits, or fails with the reason for refusing it."""

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        if not (named := server.named(params)):
            return None
        span, name = current_name(named.mention)
        return types.PrepareRenamePlaceholder(named.file.range(span), name)

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    def rename_at(params: types.RenameParams) -> types.WorkspaceEdit | None:
        if not (named := server.named(params)):
            return None
        rewrite = rename(named.target, params.new_name, named.chunk)
        if rewrite.refusals:
            raise JsonRpcException(rewrite.refusals[0].message, types.LSPErrorCodes.RequestFailed)
        return server.workspace_edit(named.file, rewrite.edits)
