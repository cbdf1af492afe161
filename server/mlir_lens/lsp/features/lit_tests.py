"""The commands that run a file's RUN lines: to judge it or one chunk as a test, and to write its CHECK lines.

They run whatever the file says, so an editor sends them only when the user asks.
"""

import asyncio
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from lsprotocol import types
from pygls.uris import to_fs_path

from mlir_analysis import Document, TextEdit
from mlir_analysis.lit.run_lines import run_lines

from ...cli.files import InputError, load
from ..open_file import OpenFile
from ..progress import Progress
from ..protocol import RequestFailed
from ..server import LensServer

if TYPE_CHECKING:
    from ...lit_runs import LitRunner

T = TypeVar("T")

_LONGEST_TEXT = 1_000_000
"""How much of a log, or of a tool's output, goes to the editor."""


def register(server: LensServer) -> None:
    """Answers the commands behind a view of tests, and behind the action that writes CHECK lines."""

    async def run(uri: str, work: Callable[["LitRunner"], T]) -> T:
        """Does the work in a thread, and ends its tools if the request is cancelled."""
        from mlir_analysis.lit.filecheck.writing import ChecksError

        from ...lit_runs import LitRunner

        if not server.settings.is_trusted:
            raise RequestFailed("RUN lines run only in a trusted workspace")
        runner = LitRunner(_path(uri), server.settings.lit.within(server.workspace.root_path))
        try:
            return await asyncio.to_thread(work, runner)
        except ChecksError as error:
            raise RequestFailed(str(error)) from error
        except OSError as error:
            raise RequestFailed(f"Cannot run the RUN lines: {error}") from error
        finally:
            runner.cancel()

    def document_of(uri: str) -> Document:
        """A test need not be open."""
        try:
            return file.document if (file := server.files.get(uri)) else load(_path(uri))
        except InputError as error:
            raise RequestFailed(str(error)) from error

    @server.command("mlir-lens.tests")
    def tests(uri: str) -> dict[str, Any] | None:
        """The line of a file's first RUN line, and its chunks that are tests of their own. None if it is no test."""
        from mlir_analysis.lit.one_chunk import chunk_name, chunk_tests

        document = document_of(uri)
        if not document.has_run_lines or not (runs := list(run_lines(document.lines))):
            return None
        chunks = [
            {"name": chunk_name(chunk), "line": chunk.body.items[0].line, "end": chunk.end - 1}
            for chunk in chunk_tests(document)
        ]
        return {"line": runs[0].line, "chunks": chunks}

    @server.command("mlir-lens.runTest")
    async def run_test(uri: str, line: int | None) -> dict[str, Any]:
        """Runs the file, or the chunk at a line. On a failure, `checks` and `output` are what did not match."""
        from mlir_analysis.lit.one_chunk import text_for_line
        from mlir_analysis.lit.verdict import side_by_side

        document = document_of(uri)
        lines, starts = list(document.lines), [chunk.start for chunk in document.chunks]
        chunk = None if line is None else text_for_line(document, line)
        text = chunk or (None if _is_saved(document, _path(uri)) else document.text)
        verdict, log, output = await run(uri, lambda runner: runner.judge(lines, text, is_chunk=chunk is not None))
        checks, output = side_by_side(lines, starts, verdict.row, output) if verdict.status != "passed" else ("", "")
        return {
            "status": verdict.status,
            "line": verdict.row,
            "message": verdict.message,
            "log": log[:_LONGEST_TEXT],
            "checks": checks,
            "output": output[:_LONGEST_TEXT].encode(errors="replace").decode(),
        }

    async def check_edits(uri: str, line: int | None) -> tuple[OpenFile, list[TextEdit]]:
        if not (file := server.files.get(uri)):
            raise RequestFailed("The file is not open")
        # The thread gets a copy, since edits go on coming.
        version, copy = file.version, file.document.reread(file.document.text)
        progress = Progress(server, "Running the RUN lines", uri)
        try:
            edits = await run(uri, lambda runner: runner.write_checks(copy, line))
        finally:
            progress.end()
        if (server.files.get(uri), file.version) != (file, version):
            raise RequestFailed("The text has changed while its RUN lines ran. Ask again")
        return file, edits

    @server.command("mlir-lens.checks")
    async def checks(uri: str, line: int | None) -> dict[str, Any]:
        """The edits that write the checks of the chunk at a line, or of all, and the text that they give."""
        file, edits = await check_edits(uri, line)
        return file.preview(edits)

    @server.command("mlir-lens.writeChecks")
    async def write(uri: str, line: int | None) -> None:
        """Has the editor make the edits, after a preview if it can show one."""
        edit = server.workspace_edit(*await check_edits(uri, line), confirmation="Write CHECK lines")
        await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "Write CHECK lines"))


def _path(uri: str) -> str:
    """A text that was never saved has only a name."""
    return (to_fs_path(uri) if uri.startswith("file:") else None) or "untitled.mlir"


def _is_saved(document: Document, path: str) -> bool:
    """Then the file itself is run, as a test may look at its own path."""
    try:
        return os.path.isabs(path) and load(path).lines == document.lines
    except InputError:
        return False
