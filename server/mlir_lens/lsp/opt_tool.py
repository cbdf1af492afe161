"""Runs the user's own `*-opt`."""

import asyncio
import os
import signal
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

from ..processes import kill_group
from .opt_messages import LONGEST_MESSAGE
from .settings import OptTool


class ToolError(Exception):
    """The tool gave no answer. The message is for the user."""


class Finished(NamedTuple):
    """How a run of the tool ended, and what it printed on standard output and standard error."""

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
        kill_group(process.pid)
        if isinstance(error, asyncio.CancelledError):
            raise
        raise ToolError(
            f"{tool.path} was stopped after {tool.timeout:g} s. The limit is mlirLens.opt.timeout"
        ) from error
    return Finished(await process.wait(), (output or b"").decode(errors="replace"), messages.decode(errors="replace"))


def failure(tool: OptTool, finished: Finished) -> str:
    """Says how the tool failed, with the line of its messages that is most likely to say why."""
    lines = finished.messages.strip().splitlines()
    reason = next((line for line in lines if "LLVM ERROR" in line or "Assertion" in line), lines[0] if lines else "")
    if finished.status < 0:
        ending = f"crashed ({signal.strsignal(-finished.status)})"
    else:
        ending = f"failed with status {finished.status}"
    return f"{tool.path} {ending}: {reason[:LONGEST_MESSAGE]}" if reason else f"{tool.path} {ending}"
