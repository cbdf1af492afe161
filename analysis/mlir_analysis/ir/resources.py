"""The small blobs of a `{-# dialect_resources: {builtin: {...}} #-}` section, for `dense_resource<name>`."""

import re
from collections.abc import Iterator

from ..lexical import unquote
from ..syntax.resource_section import read_resources
from .change import Change
from .nodes import Region, Statement, Verbatim

_ALIGNMENT = 4
"""The bytes before the data, which say how it is aligned."""
_LONGEST_TEXT = len('"0x"') + 2 * (_ALIGNMENT + 256)
"""Blobs of more than 256 bytes are weights, and are skipped."""
_HEXADECIMAL = re.compile(r'"0x(?:[0-9A-Fa-f]{2})*"')  # `"0x0800000001"`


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


def _small_blobs(section: str) -> Iterator[tuple[str, bytes]]:
    for resource in read_resources(section):
        is_blob = (resource.group, resource.owner) == ("dialect_resources", "builtin")
        if is_blob and len(resource.value) <= _LONGEST_TEXT and _HEXADECIMAL.fullmatch(resource.value):
            yield resource.name, bytes.fromhex(resource.value[3:-1])[_ALIGNMENT:]
