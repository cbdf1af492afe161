from typing import Any

from ...ir.chunk import Chunk
from ...ir.nodes import Value


def shape_fields(value: Value, chunk: Chunk) -> dict[str, Any]:
    """Not written yet."""
    return {}
