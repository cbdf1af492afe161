"""Code lenses, and the commands that work out what a click on one needs.

A lens shows a diff or runs a program, which only the editor can do. So an editor gets the lenses whose
commands it lists in its capability `experimental.commands.commands`.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from lsprotocol import types

from mlir_analysis.analyses.excerpts import shorten
from mlir_analysis.ir.functions import functions_in, is_function, symbol_name
from mlir_analysis.ir.nodes import Op
from mlir_analysis.lit.run_lines import run_lines
from mlir_analysis.promotion import can_offer, promote

from ..logs import OpenLog, open_log
from ..open_file import OpenFile
from ..server import LensServer
from ..turns import in_turns
from ..waiting import until_read, until_solvable
from . import peak

_PROMOTE, _RUN, _COMPARE = "mlirLens.promote", "mlirLens.run", "mlirLens.compareDumps"


def register(server: LensServer) -> None:
    """Answers requests for lenses, and the commands behind a click on one."""

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensOptions(resolve_provider=True))
    async def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        uri, settings = params.text_document.uri, server.settings
        kinds = [
            (_RUN, settings.run_lenses, _run_lenses),
            (_PROMOTE, settings.promote_lenses, _promote_lenses),
        ]
        makers = [make for command, is_on, make in kinds if is_on and command in server.editor_commands]
        if settings.memory_lenses:  # Its command is the server's own.
            makers.append(peak.lenses)
        wants_passes = settings.dump_lenses and _COMPARE in server.editor_commands
        if not (makers or wants_passes) or not (file := await until_read(server, uri)):
            return []
        opened = await open_log(server, file) if wants_passes else None
        lenses = chain(_pass_lenses(opened) if opened else (), *(make(file) for make in makers))
        return await in_turns(server, file, lenses)

    @server.command("mlir-lens.promotion")
    async def promotion(uri: str, position: types.Position) -> dict[str, Any] | None:
        """The edits that promote the function at a position and the text that they give, or else the refusals."""
        file = await until_solvable(server, uri, position.line)
        chunk = file.document.chunk_at(position.line) if file else None
        statement = chunk.statement_at(file.position(position)) if file and chunk else None
        around = [statement, *statement.ancestors()] if statement else []
        function = next((op for op in around if isinstance(op, Op) and is_function(op)), None)
        if not file or not chunk or not function:
            return None
        rewrite = promote(chunk, function)
        return {
            "function": symbol_name(function),
            **file.preview(rewrite.edits),
            "refusals": [{"range": file.range(each.span), "message": each.message} for each in rewrite.refusals],
        }

    @server.command("mlir-lens.runScript")
    def run_script(uri: str, line: int | None, substitutions: dict[str, str]) -> dict[str, Any] | None:
        """The script for a file's RUN lines. With a line, also the text of that line's chunk, to run it on."""
        from mlir_analysis.lit.one_chunk import text_for_line
        from mlir_analysis.lit.script import script

        if not (file := server.files.get(uri)) or not any(run_lines(lines := file.document.lines)):
            return None
        text = None if line is None else text_for_line(file.document, line)
        return {"script": script(lines, substitutions, text), "text": text}


def _lens(file: OpenFile, line: int, title: str, command: str, *arguments: object) -> types.CodeLens:
    start = types.Position(line, 0)
    return types.CodeLens(types.Range(start, start), types.Command(title, command, arguments=[file.uri, *arguments]))


def _promote_lenses(file: OpenFile) -> Iterator[types.CodeLens | None]:
    for chunk in file.document.chunks_in_use:
        for function in functions_in(chunk.body):
            if can_offer(function):
                yield _lens(file, function.line, "Promote resources…", _PROMOTE, file.lsp_position(function.position))
            yield None


def _run_lenses(file: OpenFile) -> Iterator[types.CodeLens]:
    from mlir_analysis.lit.one_chunk import chunk_tests

    if file.document.has_dumps:
        return
    if file.document.refusal or not file.document.has_run_lines or not (runs := list(run_lines(file.document.lines))):
        return
    yield _lens(file, runs[0].line, "Run this file", _RUN)
    for chunk in chunk_tests(file.document):
        line = chunk.body.items[0].line
        yield _lens(file, line, "Run this chunk", _RUN, line)


def _pass_lenses(opened: OpenLog) -> Iterator[types.CodeLens]:
    """What each pass did. A click opens the diff, where there is one."""
    for run in opened.log.passes:
        if opened.file_of(run.dump) is opened.file:
            title, command = shorten(run.summary(most=6), 200), _COMPARE if run.has_diff else ""
            yield _lens(opened.file, run.dump.chunk.start, title, command, run.number)
