from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.nodes import Value

from ..open_file import OpenFile


def paragraphs(value: Value, chunk: Chunk, file: OpenFile) -> list[str]:
    """Not written yet."""
    return []
