"""What stands at a position."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ..syntax.buffer import Position
from . import symbols
from .alias_table import alias_uses
from .chunk import Chunk
from .nodes import Alias, Block, Formed, Op, Statement, Token, Value

Target = Value | Op | Block | Alias
"""An `Op` stands for the symbol that it defines."""


class Mention(NamedTuple):
    """A name where it is defined or used."""

    token: Token
    target: Target | None
    """None where nothing defines the name."""


def mention_at(chunk: Chunk, position: Position) -> Mention | None:
    """The `%value`, `^block`, `@symbol` or alias that a position lies in, or just after."""
    statement = chunk.statement_at(position)
    if statement is None:
        return None
    if isinstance(statement, Formed) and (mention := _value_at(statement, position)):
        return mention
    touching = [each for each in other_mentions(statement, chunk) if _holds(each.token, position)]
    return max(touching, key=lambda each: each.token.start, default=None)


def value_in(statement: Formed, slot: int) -> Value | None:
    """The value that one of a statement's names defines or uses. For `%a:2`, the first."""
    if isinstance(statement, Op) and slot in (slots := statement.form.operand_slots):
        return statement.operands[slots.index(slot)]
    return next((value for value in statement.defined if value.slot == slot), None)


def other_mentions(statement: Statement, chunk: Chunk) -> Iterator[Mention]:
    """Every block, symbol and alias that a statement names, in no order."""
    for name, offset in alias_uses(statement):
        yield Mention(Token(statement, offset, offset + len(name)), chunk.aliases.definitions.get(name))
    if isinstance(statement, Block):
        yield Mention(Token(statement, 0, len(statement.name)), statement)
    if not isinstance(statement, Op):
        return
    form = statement.form
    if form.symbol:
        yield Mention(Token(statement, form.symbol.start, form.symbol.end), statement)
    for reference in form.references:
        for depth, part in enumerate(reference, 1):
            yield Mention(Token(statement, part.start, part.end), symbols.resolve(reference[:depth], statement))
    for label, offset, _ in form.successors:
        block = next((block for block in statement.parent.labels if block.name == label), None)
        yield Mention(Token(statement, offset, offset + len(label)), block)


def _value_at(statement: Formed, position: Position) -> Mention | None:
    slot = bisect_right(statement.form.holes, position, key=statement.locate) - 1
    if slot >= 0 and _holds(token := statement.token(slot), position):
        return Mention(token, value_in(statement, slot))
    return None


def _holds(token: Token, position: Position) -> bool:
    start, end = token.span
    return start <= position <= end
