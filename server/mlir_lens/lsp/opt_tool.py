"""Runs the user's own `*-opt`, and reads what it says."""

import asyncio
import os
import re
import signal
from contextlib import suppress
from dataclasses import replace
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

from mlir_analysis import Document
from mlir_analysis.ir.diagnostic import Diagnostic, Note, Place, Severity
from mlir_analysis.ir.locations import source_lines
from mlir_analysis.syntax.buffer import Span
from mlir_analysis.syntax.locations import FileLocation

from .settings import OptTool

# Older tools count lines from the chunk's separator, and say where that is.
_MESSAGE = re.compile(
    r"^(?:within split at <stdin>:(?P<split>\d{1,9}) offset |(?P<file>\S.*?)??)"
    r"(?::(?P<line>\d{1,9})(?::(?P<column>\d{1,9}))?: )?(?P<kind>error|warning|remark|note): (?P<text>.*?)\r?$",
    re.MULTILINE,
)
_SEVERITIES = {"error": Severity.ERROR, "warning": Severity.WARNING, "remark": Severity.INFORMATION}
_WORD = re.compile(r'"[^"]*"|[%^@#!]?[\w$.\-]+|.|$')
_LONGEST_MESSAGE = 1_000


class ToolError(Exception):
    """The tool gave no answer. The message is for the user."""


class Finished(NamedTuple):
    status: int
    output: str
    messages: str


async def run(tool: OptTool, arguments: list[str], data: bytes, folder: str | None, wants_output: bool) -> Finished:
    """Gives the tool `data` on standard input. A relative path to it counts from `folder`."""
    path = os.path.expanduser(tool.path)
    if folder and os.path.dirname(path):
        path = os.path.join(folder, path)
    try:
        process = await asyncio.create_subprocess_exec(
            *(path, *tool.arguments, *arguments, "-"),
            stdin=PIPE,
            stdout=PIPE if wants_output else DEVNULL,
            stderr=PIPE,
            cwd=folder if folder and os.path.isdir(folder) else None,
            start_new_session=True,
        )
    except OSError as error:
        raise ToolError(f"Cannot run {tool.path}: {error.strerror}. Check the setting mlirLens.opt.path") from error
    try:
        output, messages = await asyncio.wait_for(process.communicate(data), tool.timeout)
    except (TimeoutError, asyncio.CancelledError) as error:
        with suppress(ProcessLookupError):
            # The tool is often a script around the real one, which must end too.
            process.kill() if os.name == "nt" else os.killpg(process.pid, signal.SIGKILL)
        if isinstance(error, asyncio.CancelledError):
            raise
        raise ToolError(
            f"{tool.path} was stopped after {tool.timeout:g} s. The limit is mlirLens.opt.timeout"
        ) from error
    return Finished(await process.wait(), (output or b"").decode(errors="replace"), messages.decode(errors="replace"))


def failure(tool: OptTool, finished: Finished) -> str:
    first = finished.messages.strip().partition("\n")[0][:_LONGEST_MESSAGE]
    return f"{tool.path} failed with status {finished.status}" + (f": {first}" if first else "")


def diagnostics(messages: str, document: Document, name: str) -> list[Diagnostic]:
    """What a tool printed about a document that it read from standard input. `name` is the tool's."""
    found: list[Diagnostic] = []
    sources: dict[FileLocation, Span] | None = None
    for match in _MESSAGE.finditer(messages):
        kind, text, line, column = match["kind"], match["text"], int(match["line"] or 0), int(match["column"] or 0)
        if match["file"] and not match["line"]:  # An excerpt of the text, with `error:` in a string or comment.
            continue
        span = None
        if match["split"] or match["file"] == "<stdin>":
            span = _word_at(document, line + int(match["split"] or 1) - 2, column - 1)
        elif line:
            sources = _ops_by_source(document) if sources is None else sources
            span = sources.get(FileLocation(match["file"], line, column))
            text = text if span else f"{match['file']}:{line}:{column}: {text}"
        text = text[:_LONGEST_MESSAGE].rstrip()
        if kind != "note":
            place = Place(span or _word_at(document, 0, 0))
            found.append(Diagnostic("opt-message", _SEVERITIES[kind], f"{name}: {text}", place))
        elif found and "see current operation" not in text:
            note = Note(text, Place(span) if span else found[-1].at)
            found[-1] = replace(found[-1], notes=(*found[-1].notes, note))
    return found


def _word_at(document: Document, line: int, offset: int) -> Span:
    """MLIR counts columns in bytes."""
    line = max(0, min(line, len(document.lines) - 1))
    text = document.lines[line]
    column = len(text.encode(errors="replace")[: max(0, offset)].decode(errors="ignore"))
    match = _WORD.match(text, column)
    return Span((line, column), (line, match.end() if match else column))


def _ops_by_source(document: Document) -> dict[FileLocation, Span]:
    """An op with a `loc(...)` is reported at that place, and not at its own. Only a place of one op names it."""
    ops: dict[FileLocation, Span | None] = {}
    for chunk in document.chunks:
        for op in chunk.body.walk_ops():
            if op.trailer and (place := next(source_lines(op.trailer, chunk), None)):
                ops[place] = None if place in ops else op.span
    return {place: span for place, span in ops.items() if span}
