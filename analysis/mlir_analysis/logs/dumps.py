"""The dumps of a pass log, and which of them show nothing new.

A log prints one function after a function's pass and the whole module after a module's, so each
op is compared with how it last looked in any dump.
"""

import re
from typing import NamedTuple

from ..analyses.references import definers
from ..incremental.memo import remembered
from ..ir.chunk import Chunk
from ..ir.cursor import Mention
from ..ir.functions import is_function, symbol_name
from ..ir.nodes import Op, position_of
from ..lexical import unquote
from ..syntax.form import expand_aliases

_HEADER = re.compile(r"(Before|After)?\s*(.*?)\s*(\(\s*'.*)?$")

Key = tuple[str, str]
"""An op's name and its symbol's."""


class Dump(NamedTuple):
    """What the outline says of one dump."""

    title: str
    """Such as `CSE (cse)`, or `Before CSE (cse)`."""
    subject: str
    """What was printed: `@main`, or an op's name."""
    is_unchanged: bool


@remembered
def _hashes(chunk: Chunk) -> list[tuple[Key, int]]:
    """Of the text of the op that was dumped, and of each function and module within it."""
    hashes = []
    # What follows the first op is the tool's other output.
    ops = chunk.body.ops[:1]
    for op in ops:
        nested = [] if is_function(op) else [each for region in op.regions for each in region.ops if each.regions]
        nested = [each for each in nested if each.form.symbol or each.name == "builtin.module"]
        hashes.append((_key(op), _hash(op, nested, chunk)))
        ops += nested
    return hashes


def _hash(op: Op, nested: list[Op], chunk: Chunk) -> int:
    """Of its own lines, with no more than the names of the nested ops."""
    row, own = op.line, list[str]()
    for each in nested:
        own += [*chunk.lines[row : each.line], *_key(each)]
        row = each.end[0] + 1
    text = "\n".join(map(str.strip, own + chunk.lines[row : op.end[0] + 1]))
    # A module is printed with aliases, and a function alone without.
    return hash(expand_aliases(text, chunk.aliases.expansions))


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
        hashes = _hashes(chunk)
        seen: set[Key] = set()
        for key, _ in hashes:
            (ambiguous if key in seen else seen).add(key)
        # Where two modules each have an `@f`, a dump of `@f` alone could be either.
        is_same = all(key not in ambiguous and latest.get(key) == digest for key, digest in hashes)
        is_same = bool(hashes) and (is_same or (len(hashes) > 1 and hashes == latest_whole))
        latest.update(hashes)
        latest_whole = hashes
        when, name, _ = header.groups()
        op, symbol = hashes[0][0] if hashes else ("", "")
        is_unchanged = is_same and when == "After" and "Failed" not in name
        title = f"Before {name}" if when == "Before" else name
        found[chunk] = Dump(title or "IR Dump", f"@{symbol}" if symbol else op, is_unchanged)
    return found


def in_earlier_dump(mention: Mention, chunk: Chunk, chunks: list[Chunk]) -> Op | None:
    """A function that is dumped alone calls others that are not there. This is how such a one last looked."""
    if chunk.dump is None or not mention.text.startswith("@"):
        return None
    name = unquote(mention.text[1:])
    return next(
        (
            min(ops, key=position_of)
            for each in reversed(chunks[: chunks.index(chunk)])
            if (ops := definers(name, each))
        ),
        None,
    )
