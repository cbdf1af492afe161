"""The small blobs of a `{-# dialect_resources: {builtin: {...}} #-}` section, for `dense_resource<name>`."""

import re
from collections.abc import Iterator

from ..lexical import ANY_STRING, IDENTIFIER, unquote
from .change import Change
from .nodes import Region, Statement, Verbatim

LARGEST_BLOB = 256
"""In bytes. Larger ones are weights, and are skipped."""
_ALIGNMENT = 4
"""The bytes before the data, which say how it is aligned."""
_PATH = ["dialect_resources", "builtin"]
# `builtin: {`, `name: "`, a `}` or a comment
_TOKEN = re.compile(rf'({IDENTIFIER}|{ANY_STRING})(?:\s*:\s*([{{"]))?|(\}})|//[^\n]*')


class Resources:
    """The blobs of one chunk. Its sections are read when a blob is first asked for."""

    def __init__(self, top: Region) -> None:
        self._top = top
        self._blobs: dict[str, bytes] | None = None

    def blob(self, name: str) -> bytes | None:
        """The data under a name, as `dense_resource<...>` writes it. None if it is missing, malformed or large."""
        if self._blobs is None:
            self._blobs = dict(self._read())
        return self._blobs.get(unquote(name.strip()))

    def update(self, change: Change) -> bool:
        """Takes in an edit. True if a blob that was asked for may be another now."""
        if self._blobs is None or not any(map(_is_section, change.edited)):
            return False
        old, self._blobs = self._blobs, dict(self._read())
        return old != self._blobs

    def _read(self) -> Iterator[tuple[str, bytes]]:
        for statement in self._top.items:
            if isinstance(statement, Verbatim) and _is_section(statement):
                yield from _small_blobs(statement.text)


def _is_section(statement: Statement) -> bool:
    return isinstance(statement, Verbatim) and statement.name == "{-#"


def _small_blobs(text: str) -> Iterator[tuple[str, bytes]]:
    path: list[str] = []
    offset = 0
    while token := _TOKEN.search(text, offset):
        offset = token.end()
        if token[3]:
            del path[-1:]
        elif token[2] == "{":
            path.append(unquote(token[1]))
        elif token[2]:
            # A blob may be gigabytes long, and `find` is far quicker than a pattern.
            if (end := text.find('"', offset)) < 0:
                return
            is_small = end - offset <= len("0x") + 2 * (_ALIGNMENT + LARGEST_BLOB)
            if is_small and path == _PATH and (data := _decoded(text[offset:end])) is not None:
                yield unquote(token[1]), data
            offset = end + 1


def _decoded(hexadecimal: str) -> bytes | None:
    try:
        return bytes.fromhex(hexadecimal[2:])[_ALIGNMENT:] if hexadecimal.startswith("0x") else None
    except ValueError:
        return None
