"""Opening, changing and closing documents."""

from lsprotocol import types

from ..open_file import OpenFile
from ..server import LensServer


def register(server: LensServer) -> None:
    """Keeps the open files as the editor has them."""

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        server.close(item.uri)
        file = server.files[item.uri] = OpenFile(item.uri, item.text, item.version, server.encoding)
        server.refresh(file, is_new=True)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if file := server.files.get(params.text_document.uri):
            file.version = params.text_document.version
            for change in params.content_changes:
                file.change(change)
            server.refresh(file)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        server.close(params.text_document.uri)
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))
