"""Finds `//` comments."""

import re
from collections.abc import Iterator
from typing import Final

from .groups import group_end
from .tokens import ANY_STRING

# All up to a `//`, or to the `<` of a dialect's attribute or type, such as `#my.path<a//b>`.
_CODE: Final = re.compile(rf'(?:[^"/#!]++|{ANY_STRING}|/(?!/)|[#!][\w$.\-]*+(?!<)|)*+(?:[#!][\w$.\-]*+|)?+')


def _comments(text: str) -> Iterator[tuple[int, int]]:
    position, bodies_close = 0, True
    while (code := _CODE.match(text, position)) and (start := code.end()) < len(text):
        if text[start] == "<":
            # Looking for the end of each of many unclosed ones would take quadratic time.
            end = group_end(text, start) if bodies_close else -1
            position, bodies_close = max(end, start + 1), end > 0
        else:
            end = text.find("\n", start)
            position = len(text) if end < 0 else end
            yield start, position


def comment_start(line: str) -> int:
    """Where the line's `//` comment starts, or its length. `without_comments` also sees across lines."""
    for start, _ in _comments(line):
        return start
    return len(line)


def without_comments(text: str) -> str:
    """The same lines less their comments. A `//` in a string, or in a dialect's attribute or type, is none."""
    pieces, position = [], 0
    for start, end in _comments(text):
        pieces.append(text[position:start])
        position = end
    return "".join(pieces) + text[position:]
