"""The commands that give an editor a graph to draw."""

from typing import Any

from lsprotocol import types

from mlir_analysis.analyses.slices import Item, place_of
from mlir_analysis.analyses.verification import chunk_errors
from mlir_analysis.ide.graph import View, graph, is_handle
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.nodes import Op, Value

from ..open_file import OpenFile
from ..server import LensServer
from ..waiting import until_solvable
from .slices import start_at

_MOST_NODES = 1_000


def register(server: LensServer) -> None:
    """Adds the commands `mlir-lens.graph` and `mlir-lens.resultGraph`."""

    @server.command("mlir-lens.graph")
    async def draw(uri: str, position: types.Position, view: View, limit: int) -> dict[str, Any] | None:
        """Null where no value or op stands."""
        start = start_at(await until_solvable(server, uri, position.line), position)
        return _answer(*start, view, limit) if start else None

    @server.command("mlir-lens.resultGraph")
    async def draw_result(
        uri: str, position: types.Position, result: int, view: View, limit: int
    ) -> dict[str, Any] | None:
        """The same for one result of the op at a position. In `%a:29`, no result has a position of its own."""
        if not (start := start_at(await until_solvable(server, uri, position.line), position)):
            return None
        file, chunk, item = start
        op = place_of(item)
        if not isinstance(op, Op) or result not in range(len(op.results)):
            return None
        return _answer(file, chunk, op.results[result], view, limit)


def _answer(file: OpenFile, chunk: Chunk, start: Item, view: View, limit: int) -> dict[str, Any]:
    """A value that has no variable gets its slice.

    `result` says which of several results the start is, and `errorLine` where an error may have cut the slice short.
    """
    if view is View.VARIABLE and not is_handle(start):
        view = View.BOTH
    found = graph(chunk, start, view, min(limit, _MOST_NODES))
    nodes = [
        {
            "range": file.range(node.span),
            "name": node.name,
            "op": node.op,
            "function": node.function,
            "role": node.role,
            "isStart": node.is_start,
            "isCut": node.is_cut,
        }
        for node in found.nodes
    ]
    edges = [
        {"source": edge.source, "target": edge.target, "shape": edge.shape, "isResource": edge.is_resource}
        for edge in found.edges
    ]
    return {
        "title": found.title,
        "view": view.value,
        "isHandle": is_handle(start),
        "result": start.index if isinstance(start, Value) and start.op and len(start.op.results) > 1 else None,
        "errorLine": min((error.span.start[0] for error in chunk_errors(chunk)), default=None),
        "nodes": nodes,
        "edges": edges,
    }
