"""In a pass log: the pass that made an op, those that changed it, and the one that removed it."""

import time
from collections.abc import Sequence

from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.logs.history import Event, Fate, Sighting, sighting_at
from mlir_analysis.logs.passes import Pass

from .. import markdown
from ..logs import OpenLog, events_of, open_log
from ..open_file import OpenFile
from ..server import LensServer

_PATIENCE = 1.0
"""How long a hover follows an op, in seconds. The work is kept, so the next hover gets further."""
_MOST_CHANGES = 12
_MOST_RELATIVES = 6


async def paragraphs(row: int, chunk: Chunk, file: OpenFile, server: LensServer) -> list[str]:
    """For the op that begins on a row. Nothing outside a log, or once the file has been edited."""
    version = file.version
    opened = await open_log(server, file)
    dump = opened.log.dump_of.get(chunk) if opened and file.version == version else None
    op = sighting_at(dump, row) if dump else None
    if not opened or not op or not (op.part.came_by or op.part.went_by):
        return []
    start = time.perf_counter()
    past, knows_past = await _gather(op, False, opened, start + _PATIENCE / 2)
    if opened.log.is_stale:
        return []
    future, knows_future = await _gather(op, True, opened, start + _PATIENCE)
    if opened.log.is_stale:
        return []
    lines = [*_ends(past, knows_past, "There from the first dump of it"), *_lines(past, opened, False)[::-1]]
    lines += [
        "**This dump**",
        *_lines(future, opened, True),
        *_ends(future, knows_future, "There to the last dump of it"),
    ]
    return ["**History**", "\n".join(f"- {line}" for line in lines)]


async def _gather(op: Sighting, forward: bool, opened: OpenLog, until: float) -> tuple[list[Event], bool]:
    """The events found in time, and whether they are all."""
    found = [event async for event in events_of(op, forward, opened.log, until)]
    return [event for event in found if event], None not in found


def _ends(events: list[Event], is_complete: bool, otherwise: str) -> list[str]:
    if events and events[-1].fate is not Fate.CHANGED:
        return []
    return [otherwise if is_complete else "Not followed further yet. Hover again for more"]


def _lines(events: list[Event], opened: OpenLog, forward: bool) -> list[str]:
    """The nearest changes, and the op's beginning or end."""
    lines = [_line(event, opened, forward) for event in events[:_MOST_CHANGES]]
    if (hidden := len(events) - _MOST_CHANGES - 1) > 0:
        lines.append(f"{hidden:,} more changes" if hidden > 1 else "1 more change")
    return lines + [_line(event, opened, forward) for event in events[_MOST_CHANGES:][-1:]]


def _line(event: Event, opened: OpenLog, forward: bool) -> str:
    by = _pass(event.by, event.new, opened)
    if event.fate is Fate.UNKNOWN:
        return f"Unknown {'from' if forward else 'before'} {by}: it could not be told from other ops of its name"
    line = f"{event.fate.name.capitalize()} by {by}"
    if not event.relatives:
        return line
    relatives = _ops(event.relatives, opened)
    if not forward:
        return f"{line}, from {relatives}"
    others = f" with {event.sharers:,} more at its location" if event.sharers else ""
    return f"{line}, which lowered it{others} into {relatives}"


def _pass(run: Pass | None, op: Sighting | None, opened: OpenLog) -> str:
    """A link to the op as the pass left it, or else to the pass's dump."""
    label = markdown.text(f"{run.header.name} #{run.number}") if run else "a pass that the log does not name"
    if op:
        return _link(label, op, opened)
    return markdown.link_to(label, opened.file_of(run.dump).uri, run.dump.chunk.start + 1, 1) if run else label


def _ops(ops: Sequence[Sighting], opened: OpenLog) -> str:
    """The first of each name before any second, since a lowering repeats a few ops many times."""
    firsts = list({op.name: op for op in reversed(ops)}.values())
    shown = sorted(ops if len(ops) <= _MOST_RELATIVES else firsts, key=lambda op: op.line)[:_MOST_RELATIVES]
    return markdown.listing([_link(markdown.code(op.name), op, opened) for op in shown], len(ops))


def _link(label: str, op: Sighting, opened: OpenLog) -> str:
    file, position = opened.file_of(op.part.dump), op.position
    return markdown.link_to(label, file.uri, position[0] + 1, file.character(position) + 1)
