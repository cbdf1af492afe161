"""Reads and analyses MLIR text of any dialect."""

from .dialects import SYNTAX
from .ir.document import Document

__all__ = ["Document", "parse"]


def parse(text: str, split: bool = True) -> Document:
    """Never fails: what is wrong with the text is in the document's diagnostics."""
    return Document(text, SYNTAX, split)
