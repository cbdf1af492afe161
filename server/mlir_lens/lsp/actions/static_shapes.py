"""On an op whose result has a `?` that is proved to be a number."""

from collections.abc import Iterator

from lsprotocol import types

from mlir_analysis.analyses.shapes import Shapes
from mlir_analysis.ir.nodes import Op
from mlir_analysis.rewrites.static_shapes import can_refine, write_static_shapes

from . import ActionRequest, Offer


def offers(request: ActionRequest) -> Iterator[Offer]:
    """Only once the shapes are solved: an offer must not wait."""
    op, shapes = request.chunk.statement_at(request.span.start), request.chunk.ready(Shapes)
    if isinstance(op, Op) and shapes and any(can_refine(value, shapes) for value in op.results):
        title = "Write proven static dimensions into the types"
        yield Offer(title, types.CodeActionKind.RefactorRewrite, lambda: write_static_shapes(request.chunk, op))
