"""Has another process read the `.td` files, since that is seconds of pure Python."""

from __future__ import annotations

import asyncio
import json
import os
import pickle
import sys
from contextlib import suppress
from subprocess import PIPE
from typing import TYPE_CHECKING

from .progress import Progress
from .server import LensServer

if TYPE_CHECKING:
    from mlir_analysis.definitions.tablegen import Project

# It imports from where this process does, and never from the working folder, which may be a stranger's.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from mlir_analysis.definitions.tablegen.worker import main; main()"


class LoadError(Exception):
    """The other process gave no answer. The message is for the user."""


async def load(server: LensServer, folders: list[str], llvm: str | None) -> Project:
    """Shows progress only if some file has to be read."""
    flags = ["-I" if sys.flags.isolated else "-P", *(["-S"] if sys.flags.no_site else [])]
    try:
        process = await asyncio.create_subprocess_exec(
            sys.executable, *flags, "-c", _PROGRAM, *sys.path, stdin=PIPE, stdout=PIPE
        )
    except OSError as error:
        raise LoadError(f"{sys.executable} cannot be run: {error.strerror}") from error
    assert process.stdin and process.stdout
    progress = None
    try:
        process.stdin.write(json.dumps([folders, llvm]).encode())
        process.stdin.close()
        while line := (await process.stdout.readline()).strip():
            done, total, path = json.loads(line)
            progress = progress or Progress(server, "Reading op definitions", os.path.basename(path))
            progress.report(f"{done + 1} of {total} files")
        data = await process.stdout.read()
        if status := await process.wait():
            raise LoadError(f"their reader ended with status {status}. The server's log may say more")
    finally:
        if progress:
            progress.end()
        with suppress(ProcessLookupError):
            process.kill()
    project: Project = pickle.loads(data)
    return project
