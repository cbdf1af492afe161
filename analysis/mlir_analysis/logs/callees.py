"""A function that is dumped alone calls others that are not there."""

from ..analyses.references import definers
from ..ir.chunk import Chunk
from ..ir.cursor import Mention
from ..ir.nodes import Op, position_of
from ..lexical import unquote


def in_earlier_dump(mention: Mention, chunk: Chunk, chunks: list[Chunk]) -> Op | None:
    """The op that a symbol stands for, as it last looked."""
    if chunk.dump is None or not mention.text.startswith("@"):
        return None
    name = unquote(mention.text[1:])
    for each in reversed(chunks[: chunks.index(chunk)]):
        # Only a dump that may define it is read: the name stands before any value or `(`, or is a `sym_name`.
        lines = (line for line in each.lines[each.start : each.end] if name in line or "\\" in mention.text)
        if any("sym_name" in line or "%" not in line.partition("@")[0] for line in lines) and (
            ops := definers(name, each)
        ):
            return min(ops, key=position_of)
    return None
