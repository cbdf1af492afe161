"""Rename."""

from lsprotocol import types

from .. import check_variables
from ..protocol import RequestFailed
from ..server import LensServer


def register(server: LensServer) -> None:
    """Answers with a rename's edits, or fails with the reason for refusing it."""

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        from mlir_analysis.rewrites.rename import current_name

        if check := check_variables.at(server.cursor(params)):
            file, variable = check
            return types.PrepareRenamePlaceholder(file.range(variable.here.span), variable.name)
        if not (named := server.named(params)):
            return None
        span, name = current_name(named.mention)
        return types.PrepareRenamePlaceholder(named.file.range(span), name)

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    def rename_at(params: types.RenameParams) -> types.WorkspaceEdit | None:
        from mlir_analysis.lit.filecheck.variables import RenameError
        from mlir_analysis.rewrites.rename import rename

        if check := check_variables.at(server.cursor(params)):
            file, variable = check
            try:
                return server.workspace_edit(file, variable.rename(params.new_name.strip()))
            except RenameError as error:
                raise RequestFailed(str(error)) from error
        if not (named := server.named(params)):
            return None
        rewrite = rename(named.target, params.new_name, named.chunk)
        if rewrite.refusals:
            raise RequestFailed(rewrite.refusals[0].message)
        return server.workspace_edit(named.file, rewrite.edits)
