"""The commands for pass logs: the table of passes, one pass's diff, and the way to an op in another dump."""

import asyncio
from typing import Any

from lsprotocol import types

from mlir_analysis.ir.nodes import Op
from mlir_analysis.logs.history import Event, Fate, sighting_at
from mlir_analysis.logs.passes import Pass

from ..logs import OpenLog, events_of, open_log
from ..server import LensServer


def register(server: LensServer) -> None:
    """Answers each with null for a file that is no log."""

    async def log_at(uri: str) -> OpenLog | None:
        file = server.files.get(uri)
        return await open_log(server, file) if file else None

    @server.command("mlir-lens.passes")
    async def passes(uri: str) -> list[dict[str, Any]] | None:
        opened = await log_at(uri)
        return [_row(run, opened) for run in opened.log.passes] if opened else None

    @server.command("mlir-lens.passDiff")
    async def pass_diff(uri: str, number: int) -> dict[str, str] | None:
        """The texts before and after the pass with a number. Null if the log does not show both."""
        from mlir_analysis.logs.diff import sides

        opened = await log_at(uri)
        run = opened.log.passes[number - 1] if opened and 1 <= number <= len(opened.log.passes) else None
        if not opened or not run:
            return None
        try:
            found = await asyncio.to_thread(sides, run)  # A model's takes seconds.
        except Exception:
            if not opened.log.is_stale:  # An edit may change the lines under it.
                raise
            found = None
        if not found or opened.log.is_stale:
            return None
        before, after = ("".join(f"{line}\n" for line in side) for side in found)
        return {"title": f"{run.header.name} on {run.subject}", "before": before, "after": after}

    @server.command("mlir-lens.followOp")
    async def follow_op(uri: str, position: types.Position, forward: bool) -> dict[str, Any] | None:
        """Where the op at a position is next different, or last was: a `message`, and a `location` if there is one."""
        while opened := await log_at(uri):
            chunk = opened.file.document.chunk_at(position.line)
            dump = opened.log.dump_of.get(chunk) if chunk else None
            # Anywhere on an op's first line will do, also in its indentation or a prefix.
            op = sighting_at(dump, position.line) if dump else None
            if (
                chunk
                and dump
                and not op
                and isinstance(around := chunk.statement_at(opened.file.position(position)), Op)
            ):
                op = sighting_at(dump, around.line)
            if not op:
                return {"message": "Put the cursor on an op first."}
            async for event in events_of(op, forward, opened.log):
                if event:
                    return _answer(event, op.name, forward, opened)
            if not opened.log.is_stale:
                end = "to the last" if forward else "from the first"
                return {"message": f"{op.name} is the same {end} dump of it."}
        return None


def _row(run: Pass, opened: OpenLog) -> dict[str, Any]:
    place = {"uri": opened.file_of(run.dump).uri, "line": run.dump.chunk.start}
    return run.record() | place | {"summary": run.summary(), "hasDiff": run.has_diff}


def _answer(event: Event, name: str, forward: bool, opened: OpenLog) -> dict[str, Any]:
    by = event.by.header.name if event.by else "A pass that the log does not name"
    target = (event.new if forward else event.old) or next(iter(event.relatives), None)
    if event.fate is Fate.UNKNOWN:
        message = f"Unknown: {name} could not be followed across {by}."
    elif event.relatives:
        message = f"{by} lowered {name} into this." if forward else f"{by} made {name} from this."
    else:
        message = f"{by} {event.fate.name.lower()} {name}."
    return {"message": message, "location": opened.location(target.part.dump, target.position) if target else None}
