"""Finds the source files that locations name."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple
from urllib.parse import urlsplit

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from mlir_analysis.attributes.locations import CallSite, FileLocation, Fused, NameLocation, parse_location
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.locations import follow, source_lines

from .open_file import OpenFile
from .server import LensServer

_MOST_FRAMES = 64
_MOST_STEPS = 1_000
"""Location aliases may go round in a circle."""
_LONGEST_TAIL = 9
_LIBRARY_FOLDERS = ("site-packages", "dist-packages")
_LAST_LINE = 2**31 - 1
"""The protocol's integers end here."""


class Frame(NamedTuple):
    """One step of a call stack."""

    written: FileLocation
    path: str | None
    """None where the file is not on this machine."""
    is_caller: bool
    """False for the op's own line. A fused op has several of those."""


class _Folders(NamedTuple):
    """Where the source files of one dump may be."""

    beside: list[str]
    """The dump's own folder, if it has one."""
    workspace: list[str]
    above: list[str]


def workspace_folders(server: LensServer) -> list[str]:
    """The paths of those that are on this machine."""
    uris = [folder.uri for folder in server.workspace.folders.values()] or [server.workspace.root_uri]
    return [path for uri in uris if (path := _path_of(uri))]


def frames(location: str, chunk: Chunk, file: OpenFile, server: LensServer) -> list[Frame]:
    """The places that a `loc(...)` names, each callee before its callers."""
    if not location:
        return []
    places = dict.fromkeys(islice(source_lines(location, chunk), _MOST_FRAMES))
    own = _own_places(location, chunk)
    folders = _folders(file, server)
    paths = {name: next(filter(os.path.isfile, _guesses(name, folders)), None) for name in {p.file for p in places}}
    return [Frame(place, paths[place.file], place not in own) for place in places]


def own_locations(stack: list[Frame], file: OpenFile, server: LensServer) -> list[types.Location]:
    """Where an op was written. Callers are left out, since an editor sorts the list and may open any of them.

    If that file is missing, as a library's often is, the nearest caller that is here stands in. If none is, the op's
    own line is given all the same, so that the editor says which file is missing.
    """
    present = [(frame.path, frame) for frame in stack if frame.path]
    found = [(path, frame) for path, frame in present if not frame.is_caller] or present[:1]
    if not found:
        folders = _folders(file, server)
        found = [(path, frame) for frame in stack for path in _guesses(frame.written.file, folders)][:1]
    return [types.Location(uri, _range(frame.written)) for path, frame in found if (uri := uri_of(path))]


def uri_of(path: str) -> str | None:
    """None for a path that no URI can hold."""
    return from_fs_path(os.path.normpath(path)) if path.isprintable() else None


def _own_places(text: str, chunk: Chunk) -> set[FileLocation]:
    """Those that are reached without going to a call site's caller."""
    found, pending = set(), [parse_location(text)]
    for location in islice(pending, _MOST_STEPS):
        if isinstance(location := follow(location, chunk), FileLocation):
            found.add(location)
        elif isinstance(location, Fused):
            pending += location.parts
        elif isinstance(location, CallSite | NameLocation):
            pending.append(location.callee if isinstance(location, CallSite) else location.child)
    return found


def _range(place: FileLocation) -> types.Range:
    position = types.Position(*(min(max(0, number - 1), _LAST_LINE) for number in (place.line, place.column)))
    return types.Range(position, position)


def _path_of(uri: str | None) -> str | None:
    return to_fs_path(uri) if uri and uri.startswith("file:") else None


def _folders(file: OpenFile, server: LensServer) -> _Folders:
    # The text of a bytecode file has a scheme of its own, and that file's path.
    uri = urlsplit(file.uri)
    is_view = uri.path.startswith("/") and not uri.netloc
    path = _path_of(f"file://{uri.path}" if is_view else file.uri)
    parents = [str(folder) for folder in Path(path).parents] if path else []
    return _Folders(parents[:1], workspace_folders(server), parents[1:])


def _guesses(name: str, folders: _Folders) -> Iterator[str]:
    """The paths that a location's file name may stand for, the likeliest first."""
    # `<stdin>` and `-` are no files, and merely looking for `\\host\share` would reach out to that host.
    if name in ("", "-") or name.startswith("<") or name[:2].replace("\\", "/") == "//":
        return
    path = PureWindowsPath(name) if PureWindowsPath(name).is_absolute() else PurePosixPath(name)
    near = [*folders.beside, *folders.workspace]
    if not path.is_absolute():
        yield from (os.path.join(folder, name) for folder in [*near, *folders.above])
        return
    if os.path.isabs(name):
        yield name
    # A dump is often made in another folder, or on another machine, so the end of its path is tried as well.
    parts = path.parts[1:][-_LONGEST_TAIL:]
    for first in range(len(parts)):
        tail = os.path.join(*parts[first:])
        # A bare name such as `model.py` says too little to be believed anywhere but beside the dump.
        yield from (os.path.join(folder, tail) for folder in (near if first < len(parts) - 1 else folders.beside))
        if first and parts[first - 1] in _LIBRARY_FOLDERS:
            return  # `keras/layers/core.py` is not the user's own `core.py`.
