"""Finds the bracket that closes another."""

import re
from typing import Final

from .characters import Characters, char_at
from .tokens import ANY_STRING, string_end

MAX_NESTING: Final = 500

# One bracket; or a string, `->` or `<=`, which only look as if they held one.
BRACKET: Final = re.compile(rf"{ANY_STRING}|->|[<>]=|[()\[\]{{}}<>]")

_IN_GROUP: Final = Characters(r'^()\[\]{}"/')
_IN_ANGLE: Final = Characters(r'^()\[\]{}<>"\-')


def balanced_end(text: str, start: int) -> int:
    """One past the string, `ANGLE` or `GROUP` that opens at an offset; -1 if it is broken, or nests deeper."""
    opener = char_at(text, start)
    if opener == "<":
        return _angle_end(text, start, 3)
    if opener == '"':
        return string_end(text, start)
    return _group_end(text, start, 4, may_hold_slashes=False) if opener in ("(", "[", "{") else -1


def _group_end(text: str, start: int, depth: int, may_hold_slashes: bool) -> int:
    position = start + 1
    while position >= 0:
        position = _IN_GROUP.skip(text, position)
        char = char_at(text, position)
        if char in (")", "]", "}"):
            return position + 1
        if char == '"':
            position = string_end(text, position)
        elif char == "/":
            position = position + 1 if may_hold_slashes or char_at(text, position + 1) != "/" else -1
        else:
            position = _group_end(text, position, depth - 1, may_hold_slashes) if char and depth else -1
    return -1


def _angle_end(text: str, start: int, depth: int) -> int:
    position = start + 1
    while position >= 0:
        position = _IN_ANGLE.skip(text, position)
        char = char_at(text, position)
        if char == ">":
            return position + 1
        if char == "<":
            position = _angle_end(text, position, depth - 1) if depth else -1
        elif char == "-":
            position += 2 if char_at(text, position + 1) == ">" else 1
        elif char == '"':
            position = string_end(text, position)
        elif char in ("(", "[", "{"):
            position = _group_end(text, position, min(depth, 2), may_hold_slashes=True)
        else:
            return -1
    return -1


def group_end(text: str, start: int) -> int:
    """One past the bracket or quote that closes the one at `start`; -1 if none does."""
    if (end := balanced_end(text, start)) > 0 or text[start] == '"':
        return end
    stack: list[str] = []
    for match in BRACKET.finditer(text, start):
        token = match[0]
        if token in ("(", "[", "{", "<"):
            stack.append(token)
        elif token == ">" and stack[-1:] == ["<"]:
            stack.pop()
        elif token in (")", "]", "}"):
            while stack and stack.pop() == "<":
                if not stack:
                    return -1
        if not stack:
            return match.end()
    return -1
