"""Links to statements and to source files."""

import heapq
from collections.abc import Collection
from pathlib import PurePath

from mlir_analysis.ir.nodes import Formed, Statement, Verbatim, position_of

from .. import markdown
from ..open_file import OpenFile
from ..sources import Frame, uri_of

_MOST_USERS = 6
_MOST_MISSING_FRAMES = 8


def statement_link(statement: Statement, file: OpenFile) -> str:
    """Such as "`arith.addi` on line 3"."""
    assert isinstance(statement, Formed | Verbatim)
    return markdown.link(f"{markdown.code(statement.name)} on line {statement.line + 1}", file, statement.span)


def used_by(users: Collection[Statement], file: OpenFile) -> str:
    """A paragraph that links to the first few users, and counts the rest."""
    if not users:
        return "**Unused**"
    links = [statement_link(user, file) for user in heapq.nsmallest(_MOST_USERS, users, key=position_of)]
    return f"**Used** by {markdown.listing(links, len(users))}"


def source(stack: list[Frame]) -> list[str]:
    """A paragraph for an op's own source line, and one for its callers, the nearest first."""
    own = [frame for frame in stack if not frame.is_caller]
    callers = [frame for frame in stack if frame.is_caller]
    return [
        f"**{title}** {_listing(frames)}" for title, frames in (("Source", own), ("Called from", callers)) if frames
    ]


def _listing(frames: list[Frame]) -> str:
    """Every frame that can be opened, and the first few that cannot."""
    missing = [frame for frame in frames if not frame.path][:_MOST_MISSING_FRAMES]
    return markdown.listing([_frame_link(frame) for frame in frames if frame.path or frame in missing], len(frames))


def _frame_link(frame: Frame) -> str:
    place, path, _ = frame
    label = markdown.code(f"{PurePath(place.file).name}:{place.line}")
    uri = uri_of(path) if path else None
    return markdown.link_to(label, uri, max(1, place.line), max(1, place.column)) if uri else label
