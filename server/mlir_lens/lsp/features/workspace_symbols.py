"""Symbols by name: in the open files first, then in the workspace's other files."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

from mlir_analysis import default_registry
from mlir_analysis.ide.skimming import Skimmed, might_define, skim

from ...cli.files import SUFFIXES
from ..logs import open_log
from ..open_file import OpenFile
from ..pass_symbols import found_in_log
from ..server import LensServer
from ..sources import uri_of, workspace_folders
from ..symbols import KINDS, listed

_MOST = 200
_LARGEST_READ = 256 * 1024
"""A larger file is a dump, and reading it would hold up other requests. While it is closed, it is skimmed."""


def register(server: LensServer) -> None:
    """Answers a search for symbols by name."""

    @server.feature(types.WORKSPACE_SYMBOL)
    async def workspace_symbols(params: types.WorkspaceSymbolParams) -> list[Any]:
        query, found = params.query.strip(), list[Any]()
        files = list(server.files.values())
        for file in files:
            await server.read(file)
            if file.document.has_dumps and (log := await open_log(server, file)):
                found += islice(found_in_log(log, query), _MOST - len(found))
            if not file.document.is_long_log:
                found += islice(listed(file, query), _MOST - len(found))
        if not (word := query.lstrip("@!#^")):
            return found
        opened = {to_fs_path(file.uri) for file in files}
        for path in _paths(workspace_folders(server)):
            await asyncio.sleep(0)
            for symbol in _in_closed_file(path, query, word, server.encoding) if path and path not in opened else ():
                if len(found) == _MOST:
                    break
                if symbol:
                    found.append(symbol)
                else:
                    await asyncio.sleep(0)
            if len(found) == _MOST:
                break
        return found


def _paths(roots: list[str]) -> Iterator[str | None]:
    """None after each folder, so that a tree without MLIR files does not hold up other requests."""
    for root in roots:
        for folder, folders, names in os.walk(root):
            folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
            yield from (os.path.join(folder, name) for name in sorted(names) if name.endswith(SUFFIXES))
            yield None


def _in_closed_file(path: str, query: str, word: str, encoding: str) -> Iterator[types.SymbolInformation | None]:
    """None after each short step in a large file."""
    if not (os.path.isfile(path) and (uri := uri_of(path))):
        return
    with suppress(OSError), open(path, encoding="utf-8-sig", errors="replace") as stream:
        if os.path.getsize(path) > _LARGEST_READ:
            for entry in skim(stream, word, default_registry()):
                yield _located(entry, uri, encoding) if entry and query.lower() in entry.name.lower() else None
        elif might_define(word)((text := stream.read()).lower()):
            yield from listed(OpenFile(uri, text, 0, encoding), query)


def _located(entry: Skimmed, uri: str, encoding: str) -> types.SymbolInformation:
    line = OpenFile(uri, entry.before + entry.written, 0, encoding)
    start, end = (line.character((0, column)) for column in (len(entry.before), len(entry.before + entry.written)))
    extent = types.Range(types.Position(entry.row, start), types.Position(entry.row, end))
    return types.SymbolInformation(name=entry.name, kind=KINDS[entry.kind], location=types.Location(uri, extent))
