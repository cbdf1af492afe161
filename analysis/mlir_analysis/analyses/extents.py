"""The stretches of text that fold, and those that a selection grows through."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from ..ir.chunk import Chunk
from ..ir.cursor import mention_at, offset_at, text_of
from ..ir.nodes import Block, Formed, Op, Region, Statement, Token
from ..syntax.buffer import Position, Span
from ..syntax.lexical import ANY_STRING, BLANK
from .census import Census

_LONGEST_WITH_COMMENTS = 20_000
"""A longer chunk is a dump. Looking for its comments would cost more than all else."""
_LONGEST_SEARCHED = 10_000
"""Brackets are paired only so far into a statement."""
_MOST_STEPS = 64
_BRACKET = re.compile(rf"{ANY_STRING}|->|[<>]=|[()\[\]{{}}<>]")
_WORD = re.compile(r"[!#]?[\w$.]++")


class Fold(NamedTuple):
    first: int
    last: int
    kind: Literal["region", "comment", "imports"] | None = None


def folds(chunk: Chunk) -> list[Fold]:
    """In no order. A region's `}` stays in sight."""
    found = [*_aliases(chunk), *_comments(chunk)]
    if _has_separator(chunk):
        found.append(Fold(chunk.start, last_line(chunk), "region"))
    for statement in chunk.solved(Census).tall:
        if isinstance(statement, Op) and statement.regions:
            for region in statement.regions:
                found += _region(region)
        else:
            found.append(Fold(statement.line, statement.end[0]))
    return [fold for fold in found if fold.last > fold.first]


def _has_separator(chunk: Chunk) -> bool:
    return chunk.start > 0 or chunk.dump is not None


def last_line(chunk: Chunk) -> int:
    """Its last that is not blank."""
    return next((row for row in range(chunk.end - 1, chunk.start, -1) if chunk.lines[row].strip()), chunk.start)


def _region(region: Region) -> list[Fold]:
    last = region.close.line - 1 if region.close else region.end[0]
    labels = region.labels
    found = [Fold(region.open_at[0], last)]
    if len(labels) > 1 or (labels and labels[0] is not region.items[0]):
        found += map(Fold, [label.line for label in labels], [*(label.line - 1 for label in labels[1:]), last])
    return found


def _aliases(chunk: Chunk) -> Iterator[Fold]:
    """What lies between the ops of the top level."""
    for kind, run in groupby(chunk.body.items, type):
        if not issubclass(kind, Formed):
            first, *rest = run
            if rest:
                yield Fold(first.line, rest[-1].end[0], "imports")


def _comments(chunk: Chunk) -> Iterator[Fold]:
    if chunk.end - chunk.start > _LONGEST_WITH_COMMENTS:
        return
    start = chunk.start + _has_separator(chunk)
    lines = enumerate(chunk.lines[start : chunk.end], start)
    rows = [row for row, line in lines if "//" in line and line.lstrip(BLANK).startswith("//")]
    for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
        pairs = list(run)
        yield Fold(pairs[0][1], pairs[-1][1], "comment")


def selections(chunk: Chunk, position: Position) -> list[Span]:
    """The innermost first. Each holds the position, and the one before."""
    spans = [Span(position, position)]
    for span in _around(chunk, position):
        if span.start <= spans[-1].start and spans[-1].end <= span.end and span != spans[-1]:
            spans.append(span)
    return spans[1:_MOST_STEPS] or spans


def _around(chunk: Chunk, position: Position) -> Iterator[Span]:
    statement = chunk.statement_at(position)
    if mention := mention_at(chunk, position):
        yield mention.token.span
    if statement:
        for start, end in _groups(statement, offset_at(statement, position)):
            yield Token(statement, start, end).span
    while statement:
        yield statement.extent
        region = statement.parent
        if block := region.block_of(statement):
            yield _block_extent(block)
        if region.op:
            yield Span(region.items[0].position, region.end)
        if region.close:
            (first, start), (last, end) = region.open_at, region.close.position
            yield Span((first, start - 1), (last, end + 1))
        statement = region.op
    yield Span((chunk.start, 0), (last := last_line(chunk), len(chunk.lines[last])))


def _block_extent(block: Block) -> Span:
    region = block.parent
    later = region.labels[region.labels.index(block) + 1 :]
    return Span(block.position, region.items[region.index(later[0]) - 1].end if later else region.end)


def _groups(statement: Statement, offset: int) -> Iterator[tuple[int, int]]:
    """The word at an offset, then the inside and the whole of each pair of brackets around it."""
    text = text_of(statement)
    if isinstance(statement, Formed) and len(text) <= _LONGEST_SEARCHED:
        text += statement.trailer
    words = _WORD.finditer(text, max(0, offset - 200), offset + 200)
    yield from (word.span() for word in words if word.start() <= offset <= word.end())
    stack: list[int] = []
    cuts = statement.form.cuts if isinstance(statement, Formed) else []
    for match in _BRACKET.finditer(text, 0, _LONGEST_SEARCHED):
        start, end = match.span()
        if match[0] in "([{<":
            stack.append(start)
            continue
        if match[0] in ")]}>" and stack:
            start = stack.pop()
        elif match[0][0] != '"':
            continue
        if start <= offset < end:
            if end - 1 not in cuts:
                yield start + 1, end - 1
            yield start, end
