"""The `origins` field of `mlir-lens facts`, for buffers and pointers."""

from typing import Any

from ...ir.chunk import Chunk
from ...ir.nodes import Value
from ..aliases import UNKNOWN
from .aliases import Buffers


def buffer_fields(value: Value, chunk: Chunk) -> dict[str, Any]:
    """Empty for a value that refers to no buffer."""
    buffers = chunk.solved(Buffers)
    if value not in buffers.handles:
        return {}
    origins = buffers.origins(value)
    return {"origins": None if UNKNOWN in origins else sorted(buffers.makers(each)[0].span.start for each in origins)}
