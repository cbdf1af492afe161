"""What a dialect gives to `Dialect(interfaces=...)` to have snippets where no `.td` file is at hand."""

from typing import NamedTuple


class UsualFormat(NamedTuple):
    """How its ops that have nothing but operands and results are written. Nothing is verified by it."""

    text: str
    prefix: str = ""
    """It holds only for the ops whose full names start so."""
