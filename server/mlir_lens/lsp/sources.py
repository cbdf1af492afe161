"""Finds the source files that locations name."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.locations import source_lines
from mlir_analysis.syntax.locations import FileLocation

from .open_file import OpenFile
from .server import LensServer

_MOST_FRAMES = 64
_LAST_LINE = 2**31 - 1
"""The protocol's integers end here."""


class Frame(NamedTuple):
    """One step of a call stack."""

    written: FileLocation
    path: str | None
    """None where the file is not on this machine."""


def workspace_folders(server: LensServer) -> list[str]:
    uris = [folder.uri for folder in server.workspace.folders.values()] or [server.workspace.root_uri]
    return [path for uri in uris if (path := _path_of(uri))]


def frames(location: str, chunk: Chunk, file: OpenFile, server: LensServer) -> list[Frame]:
    """The places that a `loc(...)` names, each callee before its callers."""
    if not location:
        return []
    places = dict.fromkeys(islice(source_lines(location, chunk), _MOST_FRAMES))
    roots = _roots(file, server)
    paths = {name: next(filter(os.path.isfile, _guesses(name, roots)), None) for name in {p.file for p in places}}
    return [Frame(place, paths[place.file]) for place in places]


def locations(stack: list[Frame], file: OpenFile, server: LensServer) -> list[types.Location]:
    """The frames whose files exist. If none does, the innermost, so that the editor says which file is missing."""
    found = [(path, place) for place, path in stack if path]
    if not found:
        found = [(path, place) for place, _ in stack for path in _guesses(place.file, _roots(file, server))][:1]
    return [types.Location(uri, _range(place)) for path, place in found if (uri := uri_of(path))]


def uri_of(path: str) -> str | None:
    return from_fs_path(os.path.normpath(path)) if path.isprintable() else None


def _range(place: FileLocation) -> types.Range:
    position = types.Position(*(min(max(0, number - 1), _LAST_LINE) for number in (place.line, place.column)))
    return types.Range(position, position)


def _path_of(uri: str | None) -> str | None:
    return to_fs_path(uri) if uri and uri.startswith("file:") else None


def _roots(file: OpenFile, server: LensServer) -> list[str]:
    path = _path_of(file.uri)
    above = [str(folder) for folder in Path(path).parents] if path else []
    return list(dict.fromkeys([*above[:1], *workspace_folders(server), *above[1:]]))


def _guesses(name: str, roots: list[str]) -> Iterator[str]:
    """A dump is often made in another folder, or on another machine, so the end of a path is tried as well."""
    # `<stdin>` and `-` are no files, and merely looking for `\\host\share` would reach out to that host.
    if name in ("", "-") or name.startswith("<") or name[:2].replace("\\", "/") == "//":
        return
    path = PurePath(name)
    if path.is_absolute():
        yield name
        tails = [os.path.join(*path.parts[first:]) for first in range(1, len(path.parts) - 1)][-8:]
        yield from (os.path.join(root, tail) for tail in tails for root in roots[:2])
    else:
        yield from (os.path.join(root, name) for root in roots)
