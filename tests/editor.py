"""Plays the editor, against a real server on stdio."""

import asyncio
import itertools
import sys
from contextlib import asynccontextmanager

from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities, make_test_lsp_client

from marks import unmark
from mlir_analysis.syntax.buffer import Buffer, Span, TextEdit
from mlir_lens.lsp.server import SMALL_FILE, TINY_FILE


def _make_client():
    client = make_test_lsp_client()
    # VS Code's capabilities promise an answer to these.
    for method in types.WORKSPACE_INLAY_HINT_REFRESH, types.WORKSPACE_CODE_LENS_REFRESH:
        client.feature(method)(lambda params: None)
    client.watchers = []
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: client.watchers.extend(params.registrations))
    client.feature(types.CLIENT_UNREGISTER_CAPABILITY)(lambda params: client.watchers.clear())
    # `wait_for_notification` would miss a publication that comes right behind another.
    client.listeners = []
    features = client.protocol.fm.features
    record = features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS]

    def on_publication(params):
        record(params)
        for listener in client.listeners:
            listener(params)

    features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = on_publication
    return client


SERVER = ClientServerConfig(server_command=[sys.executable, "-m", "mlir_lens"], client_factory=_make_client)
_numbers = itertools.count()


def capabilities(encoding="utf-32"):
    """VS Code's. With UTF-32 a column is a Python index."""
    found = client_capabilities("visual-studio-code")
    found.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    return found


def span(range):
    return Span((range.start.line, range.start.character), (range.end.line, range.end.character))


class Editor:
    """One open text. `marks` are the positions of its cursor marks, and requests go to the first."""

    def __init__(self, client):
        self.client = client
        self.uri = None

    async def open(self, text, uri=None):
        """Returns all of the text's diagnostics; but of a large one only the errors, which are published first."""
        self.close()
        text, self.marks = unmark(text)
        self.uri, self.version, self.buffer = uri or f"file:///test/{next(_numbers)}.mlir", 1, Buffer(text)
        item = types.TextDocumentItem(self.uri, "mlir", self.version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics(skip=int(TINY_FILE < len(self.buffer.lines) <= SMALL_FILE))

    def close(self):
        if self.uri:
            self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document))
        self.uri = None

    async def replace(self, start, end, text):
        self.version += 1
        self.buffer.replace(TextEdit(Span(start, end), text))
        change = types.TextDocumentContentChangePartial(self.range(start, end), text)
        document = types.VersionedTextDocumentIdentifier(uri=self.uri, version=self.version)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return await self.diagnostics()

    async def diagnostics(self, skip=0):
        """The next publication for this version, after `skip` others."""
        published = asyncio.Queue()
        self.client.listeners.append(published.put_nowait)
        try:
            async with asyncio.timeout(60):
                while True:
                    params = await published.get()
                    if (params.uri, params.version) == (self.uri, self.version):
                        if not skip:
                            return list(params.diagnostics)
                        skip -= 1
        finally:
            self.client.listeners.remove(published.put_nowait)

    @property
    def document(self):
        return types.TextDocumentIdentifier(self.uri)

    def range(self, start=None, end=None):
        """By default, the whole text."""
        return types.Range(types.Position(*start or (0, 0)), types.Position(*end or start or self.buffer.end))

    async def request(self, method, **fields):
        params = types.METHOD_TO_TYPES[method][2](text_document=self.document, **fields)
        return await self.client.protocol.send_request_async(method, params)

    async def ask(self, feature, mark=0, **fields):
        return await self.request(f"textDocument/{feature}", position=types.Position(*self.marks[mark]), **fields)

    async def execute(self, command, *arguments):
        params = types.ExecuteCommandParams(f"mlir-lens.{command}", list(arguments))
        return await self.client.workspace_execute_command_async(params)

    def configure(self, settings):
        """They last until the end of the test."""
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"mlirLens": settings}))

    async def hover(self, mark=0):
        found = await self.ask("hover", mark)
        return found and found.contents.value

    async def actions(self, diagnostics=(), mark=0):
        """By title."""
        context = types.CodeActionContext(list(diagnostics))
        found = await self.request("textDocument/codeAction", range=self.range(self.marks[mark]), context=context)
        return {action.title: action for action in found}

    async def result_of(self, action):
        """The text after an action."""
        return self.preview((action if action.edit else await self.client.code_action_resolve_async(action)).edit)

    def preview(self, edit):
        """The text after a workspace edit, or a list of text edits."""
        if isinstance(edit, types.WorkspaceEdit):
            edit = edit.document_changes[0].edits if edit.document_changes else edit.changes[self.uri]
        return self.buffer.preview(TextEdit(span(each.range), each.new_text) for each in edit)


@asynccontextmanager
async def session(offered, config=SERVER, **fields):
    """A server of its own, for an editor that is not the usual one. `server` is what it said of itself."""
    client = await config.start()
    try:
        editor = Editor(client)
        editor.server = await client.initialize_session(types.InitializeParams(capabilities=offered, **fields))
        yield editor
    finally:
        # Also after a failed assertion, since `stop` waits for the server to exit.
        await client.shutdown_session()
        await client.stop()
