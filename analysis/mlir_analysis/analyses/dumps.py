"""The dumps of a pass log, and which of them show nothing new.

A log prints one function after a function's pass and the whole module after a module's, so each
op is compared with how it last looked in any dump.
"""

import re
from typing import NamedTuple

from ..ir.binder import Change
from ..ir.chunk import Analysis, Chunk
from ..ir.functions import is_function, symbol_name
from ..ir.nodes import Op
from ..syntax.form import expand_aliases

_HEADER = re.compile(r"(Before|After)?\s*(.*?)\s*(\(\s*'.*)?$")

Key = tuple[str, str]
"""An op's name and its symbol's."""


class Dump(NamedTuple):
    title: str
    """Such as `CSE (cse)`, or `Before CSE (cse)`."""
    subject: str
    """What was printed: `@main`, or an op's name."""
    is_unchanged: bool


class _Prints(Analysis):
    """A hash of the text of the op that was dumped, and of each function and module within it."""

    def __init__(self, chunk: Chunk) -> None:
        super().__init__(chunk)
        self.hashes: list[tuple[Key, int]] = []

    def update(self, change: Change) -> None:
        self.hashes = []

    def advance(self, deadline: float) -> bool:
        # What follows the first op is the tool's other output.
        ops = [] if self.hashes else self.chunk.body.ops[:1]
        for op in ops:
            nested = [] if is_function(op) else [each for region in op.regions for each in region.ops if each.regions]
            nested = [each for each in nested if each.form.symbol or each.name == "builtin.module"]
            self.hashes.append((_key(op), self._hash(op, nested)))
            ops += nested
        return True

    def _hash(self, op: Op, nested: list[Op]) -> int:
        """Of its own lines, with no more than the names of the nested ops."""
        lines, row, own = self.chunk.lines, op.line, list[str]()
        for each in nested:
            own += [*lines[row : each.line], *_key(each)]
            row = each.end[0] + 1
        text = "\n".join(map(str.strip, own + lines[row : op.end[0] + 1]))
        # A module is printed with aliases, and a function alone without.
        return hash(expand_aliases(text, self.chunk.aliases.expansions))


def _key(op: Op) -> Key:
    return op.name, symbol_name(op)


def dumps(chunks: list[Chunk]) -> dict[Chunk, Dump]:
    found: dict[Chunk, Dump] = {}
    latest: dict[Key, int] = {}
    ambiguous: set[Key] = set()
    latest_whole: list[tuple[Key, int]] = []
    for chunk in chunks:
        if chunk.dump is None or not (header := _HEADER.match(chunk.dump)):
            continue
        hashes = chunk.solved(_Prints).hashes
        seen: set[Key] = set()
        for key, _ in hashes:
            (ambiguous if key in seen else seen).add(key)
        # Where two modules each have an `@f`, a dump of `@f` alone could be either.
        is_same = all(key not in ambiguous and latest.get(key) == print for key, print in hashes)
        is_same = bool(hashes) and (is_same or (len(hashes) > 1 and hashes == latest_whole))
        latest.update(hashes)
        latest_whole = hashes
        when, name, _ = header.groups()
        op, symbol = hashes[0][0] if hashes else ("", "")
        is_unchanged = is_same and when == "After" and "Failed" not in name
        title = f"Before {name}" if when == "Before" else name
        found[chunk] = Dump(title or "IR Dump", f"@{symbol}" if symbol else op, is_unchanged)
    return found
