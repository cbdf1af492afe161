"""Symbols by name: in the open files first, then in the workspace's other files."""

import asyncio
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

from ...cli.files import SUFFIXES
from ..logs import open_log
from ..open_file import OpenFile
from ..pass_symbols import found_in_log
from ..server import LensServer
from ..sources import uri_of, workspace_folders
from ..symbols import listed

_MOST = 200
_LARGEST = 256 * 1024
"""A larger file is a dump, and would hold up other requests. It is searched only while it is open."""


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
        # Reading a file as MLIR is far slower than seeing that it has no such name.
        # For `conv`, this matches `@my_conv`, `sym_name = "conv`, and `#conv` at the start of a line.
        might_define = re.compile(rf'(?:@"?|sym_name = "|\n[!#])[\w$.\-]*?{re.escape(word.lower())}').search
        for path in _paths(workspace_folders(server)):
            await asyncio.sleep(0)
            if len(found) == _MOST:
                break
            if path and path not in opened and (uri := uri_of(path)):
                lowered = (text := _text(path)).lower()
                if word.lower() in lowered and might_define("\n" + lowered):
                    found += islice(listed(OpenFile(uri, text, 0, server.encoding), query), _MOST - len(found))
        return found


def _paths(roots: list[str]) -> Iterator[str | None]:
    """None after each folder, so that a tree without MLIR files does not hold up other requests."""
    for root in roots:
        for folder, folders, names in os.walk(root):
            folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
            yield from (os.path.join(folder, name) for name in sorted(names) if name.endswith(SUFFIXES))
            yield None


def _text(path: str) -> str:
    with suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) <= _LARGEST:
            return Path(path).read_bytes().decode("utf-8-sig", "replace")
    return ""
