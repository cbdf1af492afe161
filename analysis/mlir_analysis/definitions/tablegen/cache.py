"""Keeps plain data on disk. An entry that is damaged, or was made by other code, counts as absent."""

import json
import os
import tempfile
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from .. import codec, declarations
from .sources import digest

_KEPT_FOR_SECONDS = 30 * 24 * 3600


class CacheEntry(NamedTuple):
    """Some JSON, and compressed texts that can each be read without the others."""

    header: Any
    texts: list[bytes]


class CppClasses(TypedDict):
    """What C++ class names stand for. An entry keeps this, so that other folders can be linked against it."""

    ops: dict[str, str]
    types: dict[str, str]
    """The name is empty for one that has no mnemonic."""
    interfaces: list[str]


def packed(text: str) -> bytes:
    """A text as it is kept in an entry."""
    return zlib.compress(text.encode(), 1)


unpacked = zlib.decompress


class Cache:
    """A folder of entries. Any number of processes may use it at once, and one that cannot be written is no fault."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, key: str) -> CacheEntry | None:
        """The entry that was written under a key."""
        try:
            checksum, _, body = self._path(key).read_bytes().partition(b"\n")
        except OSError:
            return None
        if checksum != digest(_code_version(), body).encode():
            return None
        with suppress(OSError):
            os.utime(self._path(key))
        line, _, rest = body.partition(b"\n")
        header, sizes = json.loads(line)
        texts, start = [], 0
        for size in sizes:
            texts.append(rest[start : start + size])
            start += size
        return CacheEntry(header, texts)

    def write(self, key: str, entry: CacheEntry) -> None:
        """Replaces an entry in one step, so that a reader sees the old one or the new."""
        body = json.dumps([entry.header, [*map(len, entry.texts)]]).encode() + b"\n" + b"".join(entry.texts)
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, suffix=".entry", delete=False) as file:
                file.write(digest(_code_version(), body).encode() + b"\n" + body)
            os.replace(file.name, self._path(key))

    def prune(self) -> None:
        """Removes the entries that have not been used for a month."""
        for path in self._folder.glob("*.entry"):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - _KEPT_FOR_SECONDS:
                    path.unlink()

    def _path(self, key: str) -> Path:
        return self._folder / f"{digest(_code_version(), key)}.entry"


@cache
def _code_version() -> str:
    files = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".lark"))
    return digest(*(path.read_bytes() for path in (Path(declarations.__file__), Path(codec.__file__), *files)))
