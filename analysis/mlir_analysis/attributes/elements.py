"""Constants such as `dense<[1, 2]> : tensor<2xi32>`. One may be 100 MB long, so it stays text until asked."""

import re
import struct
from dataclasses import dataclass

from .types import IndexType, IntegerType, ShapedType, Type

_WORD = re.compile(r"[^\s,\[\]]+")  # `-3` in `[[1, -3]]`
_STRUCT_CODES = {8: "b", 16: "h", 32: "i", 64: "q"}
_LONGEST_ELEMENT = 32


@dataclass(frozen=True, slots=True)
class Elements:
    """`dense<...> : type`, `sparse<...> : type` or `dense_resource<...> : type`."""

    kind: str
    body: str
    """The text between `<` and `>`."""
    type: Type

    def integers(self, limit: int) -> list[int] | None:
        """The elements in row-major order, if they are integers and there are at most `limit`."""
        if self.kind != "dense" or not isinstance(self.type, ShapedType):
            return None
        count, element = self.type.element_count, self.type.element
        if isinstance(element, IndexType):
            element = IntegerType(64)
        if not isinstance(element, IntegerType) or count is None or count > limit:
            return None
        if count == 0:
            return []
        if len(self.body) > _LONGEST_ELEMENT * (limit + 1):
            return None
        body = self.body.strip()
        try:
            numbers = unpack_integers(bytes.fromhex(body[3:-1]), element) if body[:1] == '"' else _read(body, element)
        except ValueError:
            return None
        if numbers and len(numbers) == 1:  # A splat.
            return numbers * count
        return numbers if numbers and len(numbers) == count else None


def unpack_integers(data: bytes, element: IntegerType) -> list[int] | None:
    """The integers in little-endian bytes. None for a width that is not stored in whole bytes."""
    code = _STRUCT_CODES.get(element.width)
    if code is None or len(data) * 8 % element.width:
        return None
    code = code.upper() if element.signedness == "unsigned" else code
    return list(struct.unpack(f"<{len(data) * 8 // element.width}{code}", data))


def read_integer(text: str) -> int:
    """A decimal or hexadecimal literal."""
    return int(text, 16 if "x" in text else 10)


def _read(body: str, element: IntegerType) -> list[int]:
    numbers = [int(word == "true") if word in ("true", "false") else read_integer(word) for word in _WORD.findall(body)]
    if element.signedness == "unsigned" or element.width <= 1:
        return numbers
    half = 1 << (element.width - 1)
    return [(number + half) % (2 * half) - half for number in numbers]
