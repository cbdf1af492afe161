"""Cuts the `%name`s out of a text, and leaves a NUL for each."""

import re
from typing import Final

from .characters import IS_COMPILED
from .tokens import ANY_STRING, VALUE, string_end, value_end

_VALUES: Final = re.compile(f"({VALUE})")
# ` = arith.negf %x`: the text before a name, and the name.
_TEXT_THEN_VALUE: Final = re.compile(rf'((?:[^"%]++|{ANY_STRING}|(?!{VALUE})%|)*+)({VALUE})?')


def cut_all_names(text: str, names: list[str]) -> str:
    """Appends each to `names`, even the `%a` of `"50%a"`. `breaks_a_string` tells whether there was such a one."""
    if not IS_COMPILED:
        parts = _VALUES.split(text)
        names += parts[1::2]
        return "\0".join(parts[::2])
    between: list[str] = []
    done = end = 0
    while (start := text.find("%", end)) >= 0:
        end = value_end(text, start)
        if end > start + 1:
            between.append(text[done:start])
            names.append(text[start:end])
            done = end
    between.append(text[done:])
    return "\0".join(between)


def breaks_a_string(cut: str) -> bool:
    """Whether a text has a string that is not closed, or that a name was cut from."""
    end = 0
    while (start := cut.find('"', end)) >= 0:
        end = string_end(cut, start)
        if end < 0 or cut.find("\0", start, end) >= 0:
            return True
    return False


def cut_names(text: str, names: list[str]) -> str:
    """Appends each that is outside a string to `names`."""
    count = len(names)
    if not breaks_a_string(cut := cut_all_names(text, names)):
        return cut
    pairs = _TEXT_THEN_VALUE.findall(text)
    found = [name for _, name in pairs if name]
    names[count:] = found
    return "\0".join([before for before, _ in pairs[: len(found) + 1]])
