"""Brings an open file up to date with new definitions, while the editor goes on working with it."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from mlir_analysis import Document, default_registry, parse
from mlir_analysis.definitions.registry import Registry

from .open_file import OpenFile
from .server import SMALL_FILE, LensServer

if TYPE_CHECKING:
    from mlir_analysis.definitions.tablegen import Definitions


async def bring_up_to_date(
    server: LensServer, file: OpenFile, old: Definitions | None, new: Definitions | None
) -> None:
    """Gives a file the default registry. `old` and `new` are the user's own definitions, before and now.

    A large file is read again only if it names something that has changed in those. What an installed LLVM adds to
    the shipped facts is mostly documentation, which is looked up when it is asked for.
    """
    registry = default_registry()
    if len(file.document.lines) > SMALL_FILE and not await _is_affected(file, old, new, registry):
        file.document.use(registry)
        return
    if len(file.document.lines) <= SMALL_FILE or file.document.is_long_log:  # Little of a long log is ever read.
        file.document.use(registry)
        for chunk in file.document.chunks:
            chunk.reset()
    else:
        size = await _replace_document(file, registry)
        server.collector.accept_growth()
        server.collector.release(size)
    if server.files.get(file.uri) is file:
        server.refresh(file)


async def _is_affected(file: OpenFile, old: Definitions | None, new: Definitions | None, registry: Registry) -> bool:
    from mlir_analysis.definitions.tablegen.changes import may_affect

    while old or new:
        version = file.version
        if await asyncio.to_thread(may_affect, file.document.text, old, new, registry):
            return True
        if file.version == version:
            break
    return False


async def _replace_document(file: OpenFile, registry: Registry) -> int:
    """Reads a second document in a thread, and then lets it catch up. Returns the size of the one that it replaces."""
    text = file.document.text
    with file.recording() as edits:
        document = await asyncio.to_thread(_read, text, registry)
    for edit in edits:
        document.edit(edit)
    document.shelf.on_add = file.document.shelf.on_add
    file.document = document
    return len(text)


def _read(text: str, registry: Registry) -> Document:
    document = parse(text, registry=registry)
    for chunk in document.chunks:
        chunk.read()
    return document
