"""Finds the symbols and aliases of a text that is too large to read, by reading only the lines that may define them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..definitions.registry import Registry
from ..ir.cursor import doubt_about
from ..ir.document import Document
from ..ir.nodes import Op
from .outline import OutlineKind, flattened, kind_of, outline

_HEAD = 4096
"""No more of a line is read. The rest is a model's arguments, or a constant."""
_LINES_IN_A_STEP = 1000
_OP_NAME = re.compile(r'\s*(?:%[^=]*=\s*)?"?([\w.]*)')  # That of `%0 = func.call @f()`
_REGION_START = '"any.op"() ({'
"""Stands in for the lines above one such as `}) {sym_name = "f"} : () -> ()`."""


class Skimmed(NamedTuple):
    """An entry of the outline. `before` is its line up to its name, and `written` the name as it is there."""

    name: str
    kind: OutlineKind
    row: int
    before: str
    written: str


def might_define(word: str) -> Callable[[str], bool]:
    """A test of any text, in lower case, that is far quicker than reading it as MLIR."""
    word = word.lower()
    # For `conv`, this matches `@my_conv`, `sym_name = "conv`, and `#conv = ` that starts a line, but for a location.
    name = rf"[\w$.\-]*?{re.escape(word)}"
    pattern = re.compile(rf'(?:@"?|sym_name = "){name}|^[!#]{name}[\w$.\-]* *=(?! *loc\()', re.MULTILINE)
    return lambda text: word in text and pattern.search(text) is not None


def skim(lines: Iterable[str], word: str, registry: Registry) -> Iterator[Skimmed | None]:
    """The entries with `word` in their names. None after each short step, so that the caller can pause."""
    is_candidate = might_define(word)
    only_users: set[str] = set()
    defined: set[str] = set()
    doubtful: dict[str, Skimmed] = {}
    for row, whole in enumerate(lines):
        if row % _LINES_IN_A_STEP == 0:
            yield None
        line = whole[:_HEAD].rstrip("\n")
        if not is_candidate(line.lower()):
            continue
        op_name = match[1] if (match := _OP_NAME.match(line)) else ""
        if op_name in only_users and "sym_name" not in line:
            continue
        found = list(_entries(line, row, registry))
        if op_name and not found and len(whole) <= _HEAD:
            only_users.add(op_name)
        for entry, is_sure in found:
            if word.lower() in entry.name.lower():
                if is_sure:
                    defined.add(entry.name)
                    yield entry
                else:
                    doubtful.setdefault(entry.name, entry)
        yield None
    yield from (entry for name, entry in doubtful.items() if name not in defined)


def _entries(line: str, row: int, registry: Registry) -> Iterator[tuple[Skimmed, bool]]:
    """Each with whether it is surely a definition: `my.op @f`, of an unknown dialect, may only refer to `@f`."""
    lead = _REGION_START if line.lstrip().startswith("}") else ""
    for chunk in Document(lead + line, registry, split=False).chunks:
        for entry, _ in flattened(outline(chunk)):
            start, end = (column - len(lead) for _, column in entry.span)
            is_sure = not isinstance(entry.statement, Op) or doubt_about(entry.statement) < 2
            yield Skimmed(entry.name, kind_of(entry.statement), row, line[:start], line[start:end]), is_sure
