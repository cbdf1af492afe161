"""A terminal's colour codes, which a saved log may hold."""

import re

# `\x1b[1;32m`
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def without_colour(line: str) -> str:
    """The line less a terminal's colour codes."""
    return _COLOUR.sub("", line) if "\x1b" in line else line


def blank_colour(line: str) -> str:
    """The line with spaces for its colour codes, so that its columns stay."""
    return _COLOUR.sub(lambda code: " " * len(code[0]), line) if "\x1b" in line else line


def written_width(written: str, shown: int) -> int:
    """How long the start of a line is that shows so many characters."""
    for code in _COLOUR.finditer(written) if "\x1b" in written else ():
        if code.start() >= shown:
            break
        shown += len(code[0])
    return shown
