"""The command that gives an editor a graph to draw."""

from typing import Any

from lsprotocol import types

from mlir_analysis.analyses.graph import View, graph, is_handle

from ..server import LensServer
from ..waiting import until_solvable
from .slices import start_at

_MOST_NODES = 1_000


def register(server: LensServer) -> None:
    @server.command("mlir-lens.graph")
    async def draw(uri: str, position: types.Position, view: View, limit: int) -> dict[str, Any] | None:
        """Null where no value or op stands. A value that has no variable gets its slice."""
        if not (start := start_at(await until_solvable(server, uri, position.line), position)):
            return None
        file, chunk, item = start
        if view is View.VARIABLE and not is_handle(item):
            view = View.BOTH
        found = graph(chunk, item, view, min(limit, _MOST_NODES))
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
        return {"title": found.title, "view": view.value, "isHandle": is_handle(item), "nodes": nodes, "edges": edges}
