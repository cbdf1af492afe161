"""The two things that need a dialect's C++: its verifier, which runs on save, and its bytecode."""

import asyncio
from contextlib import suppress
from pathlib import Path, PurePath

from lsprotocol import types
from pygls.uris import to_fs_path

from mlir_analysis.analyses.verification import document_errors
from mlir_analysis.ir.diagnostic import Severity

from .. import opt_input, opt_messages, opt_tool
from ..open_file import OpenFile
from ..opt_tool import Finished, ToolError
from ..progress import Progress
from ..protocol import RequestFailed
from ..server import LensServer


def register(server: LensServer) -> None:
    """Verifies each saved file, and answers the command for bytecode."""
    running: dict[str, asyncio.Task[None]] = {}

    async def run(uri: str, arguments: list[str], data: bytes, wants_output: bool) -> Finished:
        tool = server.settings.opt
        progress = Progress(server, f"Running {PurePath(tool.path).name}", uri)
        try:
            return await opt_tool.run(tool, arguments, data, server.workspace.root_path, wants_output)
        finally:
            progress.end()

    async def verify(file: OpenFile) -> None:
        tool, version, document = server.settings.opt, file.version, file.document
        name, flags = PurePath(tool.path).name, opt_input.flags(document, tool.arguments)

        def is_stale() -> bool:
            return (server.files.get(file.uri), file.version, server.settings.opt) != (file, version, tool)

        finished = await run(file.uri, flags, opt_input.text(document), wants_output=False)
        without_locations = ""
        if finished.messages and not is_stale() and (locations := opt_input.locations(document)):
            with suppress(ToolError):
                second = await run(file.uri, flags, opt_input.text(document, locations), wants_output=False)
                without_locations = second.messages
        if is_stale():
            return
        found = opt_messages.diagnostics(finished.messages, document, name, without_locations)
        # Where we have found the fault already, a second message adds nothing.
        faulty = {error.span.start[0] for error in document_errors(document)}
        file.external = [each for each in found if each.severity > Severity.ERROR or each.span.start[0] not in faulty]
        server.refresh(file)
        # Errors explain a status of 1. After any other failure, the tool has not seen the whole text.
        has_errors = any(each.severity is Severity.ERROR for each in found)
        if finished.status and not (finished.status == 1 and has_errors and "LLVM ERROR" not in finished.messages):
            raise ToolError(opt_tool.failure(tool, finished))

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    async def did_save(params: types.DidSaveTextDocumentParams) -> None:
        uri = params.text_document.uri
        if not (file := server.files.get(uri)) or not server.settings.opt.path:
            return
        if earlier := running.get(uri):
            earlier.cancel()
        task = running[uri] = asyncio.create_task(verify(file))
        try:
            await task
        except ToolError as error:
            server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, str(error)))
        finally:
            if running.get(uri) is task:
                del running[uri]

    @server.command("mlir-lens.bytecode")
    async def bytecode(uri: str) -> str:
        """The text of a `.mlirbc` file."""
        try:
            if not server.settings.opt.path:
                raise ToolError("Bytecode needs its dialects' own tool. Name mlir-opt, or yours, in mlirLens.opt.path")
            finished = await run(uri, [], Path(to_fs_path(uri) or "").read_bytes(), wants_output=True)
            if finished.status:
                raise ToolError(opt_tool.failure(server.settings.opt, finished))
        except (ToolError, OSError) as error:
            raise RequestFailed(str(error)) from error
        return finished.output
