"""Spares a model's header, which may be half a megabyte long, from being masked anew at each keystroke."""

import re
from typing import Final

from ..lexical import mask

_WORD: Final = re.compile(r"[A-Za-z0-9?]+")
"""What may stand for each other in `tensor<?x8xf32>`. To a mask, all such words are alike."""


class LastMask:
    """Masks texts, and is quick with one that differs from the one before it in a single word."""

    def __init__(self) -> None:
        self._text = self._mask = ""

    def of(self, text: str) -> str:
        """The same as `mask(text)`."""
        self._mask = self._patched(text) or mask(text)
        self._text = text
        return self._mask

    def _patched(self, new: str) -> str | None:
        old, masked = self._text, self._mask
        if new == old:
            return masked
        start = _common_length(old, new)
        while start and _WORD.match(old, start - 1, start):
            start -= 1
        was, now = _WORD.match(old, start), _WORD.match(new, start)
        if not (was and now) or old[was.end() :] != new[now.end() :]:
            return None
        word = "_" * len(now[0]) if masked[start] == "_" else now[0]
        return masked[:start] + word + masked[was.end() :]


def _common_length(first: str, second: str) -> int:
    """How many characters two texts begin with alike."""
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first.startswith(second[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low
