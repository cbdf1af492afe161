"""Links to statements and to source files."""

import heapq
from collections.abc import Collection
from pathlib import PurePath

from mlir_analysis.ir.nodes import Formed, Statement, Verbatim, position_of

from .. import markdown
from ..open_file import OpenFile
from ..sources import Frame, uri_of

_MOST_USERS = 6
_MOST_FRAMES = 8


def statement_link(statement: Statement, file: OpenFile) -> str:
    assert isinstance(statement, Formed | Verbatim)
    return markdown.link(f"{markdown.code(statement.name)} on line {statement.line + 1}", file, statement.span)


def used_by(users: Collection[Statement], file: OpenFile) -> str:
    if not users:
        return "**Unused**"
    links = [statement_link(user, file) for user in heapq.nsmallest(_MOST_USERS, users, key=position_of)]
    return f"**Used** by {markdown.listing(links, len(users))}"


def source(stack: list[Frame]) -> list[str]:
    """A paragraph, unless the stack is empty. Of a deep one, the frames whose files exist come first."""
    shown = set(sorted(stack, key=lambda frame: not frame.path)[:_MOST_FRAMES])
    links = [_frame_link(frame) for frame in stack if frame in shown]
    return [f"**Source** {markdown.listing(links, len(stack))}"] if stack else []


def _frame_link(frame: Frame) -> str:
    place, path = frame
    label = markdown.code(f"{PurePath(place.file).name}:{place.line}")
    uri = uri_of(path) if path else None
    return markdown.link_to(label, uri, max(1, place.line), max(1, place.column)) if uri else label
