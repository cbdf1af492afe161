"""The lens that gives a function's peak of live bytes, and the command behind a click on it.

The figure takes a walk through the function, so it is worked out only for a lens that the editor has in view.
"""

import asyncio
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lsprotocol import types

from mlir_analysis.analyses.buffers import Buffers
from mlir_analysis.analyses.buffers.origins import allocating_functions
from mlir_analysis.analyses.shapes import Shapes
from mlir_analysis.incremental.tasks import Task, run_until, steps
from mlir_analysis.ir.functions import is_function
from mlir_analysis.ir.nodes import Op
from mlir_analysis.report import STEP

from ..open_file import OpenFile
from ..server import LensServer
from ..waiting import until_solvable

if TYPE_CHECKING:
    from mlir_analysis.analyses.buffers.peak import Peak

_COMMAND = "mlir-lens.showPeak"
_MOST_NAMED = 8


def lenses(file: OpenFile) -> Iterator[types.CodeLens]:
    """One for each function that allocates, to be resolved."""
    for chunk in file.document.chunks_in_use:
        for function in allocating_functions(chunk):
            start, at = types.Position(function.line, 0), file.lsp_position(function.position)
            yield types.CodeLens(types.Range(start, start), data=[file.uri, at.line, at.character])


def register(server: LensServer) -> None:
    """Resolves the lens, and adds its command."""

    @server.feature(types.CODE_LENS_RESOLVE)
    async def resolve(lens: types.CodeLens) -> types.CodeLens:
        match lens.data:
            case [str(uri), int(line), int(character)] if not lens.command:
                found = await _peak(server, uri, types.Position(line, character))
                title = _title(found[1]) if found else "Peak memory"
                lens.command = types.Command(title, _COMMAND, arguments=[uri, types.Position(line, character)])
        return lens

    @server.command(_COMMAND)
    async def show_peak(uri: str, position: types.Position) -> None:
        """Goes to the op where the peak of the function at a position is reached, and names its buffers."""
        if not (found := await _peak(server, uri, position)) or not (at := found[1].at):
            return
        file, peak = found
        window = server.client_capabilities.window
        if window and window.show_document and window.show_document.support:
            server.window_show_document(types.ShowDocumentParams(uri, take_focus=True, selection=file.range(at.span)))
        sizes = [f"{each.value.name} {_bytes(each.bytes)}" for each in peak.buffers[:_MOST_NAMED]]
        more = f" and {len(peak.buffers) - len(sizes):,} more" if len(peak.buffers) > len(sizes) else ""
        server.window_show_message(
            types.ShowMessageParams(types.MessageType.Info, f"{_title(peak)}: {', '.join(sizes)}{more}")
        )


async def _peak(server: LensServer, uri: str, position: types.Position) -> "tuple[OpenFile, Peak] | None":
    """None if no function stands there, or if the file is edited meanwhile."""
    from mlir_analysis.analyses.buffers.parts import size_of
    from mlir_analysis.analyses.buffers.peak import Peaks

    file = await until_solvable(server, uri, position.line)
    chunk = file.document.chunk_at(position.line) if file else None
    function = chunk.statement_at(file.position(position)) if file and chunk else None
    if not (file and chunk and isinstance(function, Op) and is_function(function) and function.regions):
        return None
    shapes, version, found = chunk.solved(Shapes), file.version, []

    def work() -> Task[None]:
        peaks = Peaks(chunk.solved(Buffers), lambda value: size_of(value, shapes.fact(value).shape))
        found.append((yield peaks.of(function)))

    pending: Iterator[None] | None = steps(work())
    while pending := run_until(time.perf_counter() + STEP, pending):
        await asyncio.sleep(0)
        if file.version != version:
            return None
    return file, found[0]


def _title(peak: "Peak") -> str:
    count = len(peak.buffers)
    if peak.unsized and not peak.bytes:
        return "Peak memory depends on sizes that are not known"
    least = "at least " if peak.unsized or peak.growing else ""
    where = f" at line {peak.at.line + 1}" if peak.at else ""
    assumed = ", if each is freed after its last use" if peak.ends_at_last_use else ""
    return f"Peak {least}{_bytes(peak.bytes)} in {count:,} {'buffer' if count == 1 else 'buffers'}{where}{assumed}"


def _bytes(count: int | None) -> str:
    if count is None:
        return "of unknown size"
    for power, unit in (3, "GiB"), (2, "MiB"), (1, "KiB"):
        if count >= 1024**power:
            return f"{count / 1024**power:,.1f} {unit}"
    return f"{count} bytes"
