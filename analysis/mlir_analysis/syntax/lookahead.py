"""Joins a line with those below it where it is too short to tell what it begins.

A line break is a blank like any other to MLIR: `%a` may be an operand, or a result whose `=` is on the next line.
"""

import re
from typing import Final

from ..lexical import BLANK, STRING, SUFFIX, comment_start, group_end
from ..lexical.tokens import identifier_end
from .boundaries import next_code
from .heads import is_nameless, results_end

_WIDTH: Final = 4096
_MOST_LINES: Final = 64

# `"my.op"(`, `#alias =`, and any beginning of those.
_UNDECIDED: Final = re.compile(rf"{STRING}\s*+\(?|[#!][\w$.\-]++\s*+=?")
_LABEL_NAME: Final = re.compile(rf"\^{SUFFIX}\s*+")


def code_at(line: str, column: int) -> str:
    """The beginning of what follows a column, less any comment."""
    text = line[column : (results_end(line, column) if len(line) > _WIDTH else column) + _WIDTH]
    return (text[: comment_start(text)] if "//" in text else text).strip(BLANK)


def is_undecided(code: str) -> bool:
    """Whether it takes the next line to tell what some code begins."""
    if code.startswith("^") and (label := _LABEL_NAME.match(code)):
        end = group_end(code, label.end()) if code.startswith("(", label.end()) else len(label[0].rstrip())
        # `^next:` is a label, but `^next :` may be a successor and the op's type.
        return end < 0 or code[end:] in ("", " :")
    if code.startswith("%"):
        return is_nameless(code)
    if code[:1] in ('"', "#", "!"):
        return _UNDECIDED.fullmatch(code) is not None
    return code == "}" or identifier_end(code, 0) == len(code)


def look_ahead(lines: list[str], end: int, row: int, column: int) -> str:
    """The code from a position on, with as many lines joined to it as it takes to tell what it begins."""
    code = code_at(lines[row], column) if row < end else ""
    joined = 0
    while is_undecided(code) and len(code) < _WIDTH and joined < _MOST_LINES:
        joined += 1
        row, text = next_code(lines, row + 1, end)
        if not text:
            break
        code = f"{code} {code_at(text, 0)}".lstrip()
    return code
