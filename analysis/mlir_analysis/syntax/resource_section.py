"""The `{-# ... #-}` section at the end of a file: blobs of constants, and a crash reproducer's settings."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..lexical import ANY_STRING, unquote

# A comment, a string, a word such as `blob_1.weight` or `true`, or a brace.
_TOKEN = re.compile(rf"//.*|({ANY_STRING}|[\w$.]+|[{{}}])")


class Resource(NamedTuple):
    """One entry, as written: `dialect_resources: { builtin: { weights: "0x04..." } }`."""

    group: str
    """`dialect_resources` or `external_resources`."""
    owner: str
    """A dialect, or a tool such as `mlir_reproducer`."""
    key: str
    value: str

    @property
    def name(self) -> str:
        """The key without any quotes."""
        return unquote(self.key)


def read_resources(section: str) -> list[Resource]:
    """The entries of a section, from its `{-#` to its `#-}`."""
    found: list[Resource] = []
    path: list[str] = []
    key = None
    for match in _TOKEN.finditer(section, len("{-#"), len(section) - len("#-}")):
        if not (token := match[1]):
            continue
        if token == "{":
            path, key = [*path[:2], key or ""], None
        elif token == "}":
            path, key = path[:-1], None
        elif key is None:
            key = token
        else:
            if len(path) == 2:
                found.append(Resource(path[0], path[1], key, token))
            key = None
    return found


def write_resources(resources: Iterable[Resource]) -> str:
    """A section with these entries, as MLIR prints it. Empty if there are none."""
    groups: dict[str, dict[str, list[str]]] = {}
    for each in resources:
        groups.setdefault(each.group, {}).setdefault(each.owner, []).append(f"      {each.key}: {each.value}")
    written = [
        _braced(f"  {group}", [_braced(f"    {owner}", entries, "    ") for owner, entries in owners.items()], "  ")
        for group, owners in groups.items()
    ]
    return "{-#\n" + ",\n".join(written) + "\n#-}" if written else ""


def _braced(key: str, entries: list[str], margin: str) -> str:
    return f"{key}: {{\n" + ",\n".join(entries) + f"\n{margin}}}"
