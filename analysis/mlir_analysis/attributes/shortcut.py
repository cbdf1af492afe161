"""Reads the few spellings that make up most of any file, as the grammar would, without loading it.

The grammar takes about ten times as long for each, and a lit test has a new type on almost every line.
"""

import re

from .keywords import SHAPED_START, keyword_type, shaped_type
from .types import DialectType
from .values import Attribute, SymbolRef

_SHAPED = re.compile(rf"({SHAPED_START})(\w+)>", re.ASCII)  # `tensor<?x4xf32>`
_INTEGER = re.compile(r"(-?\d{1,19})(?: : (?:[su]?i\d{1,3}|index))?", re.ASCII)  # `1 : i64`
_INTEGERS = re.compile(r"(?:\[|array<i\d{1,2}: )(-?\d{1,19}(?:, -?\d{1,19})*)[\]>]", re.ASCII)  # `[1, 2]`
_STRING = re.compile(r'"([^"\\]*)"')
_NAME = re.compile(r"[@!][A-Za-z_][\w$.]*", re.ASCII)  # `@main`, `!tf_executor.control`


def parse(text: str) -> Attribute | None:
    """None where the text is for the grammar to read."""
    if shaped := _SHAPED.fullmatch(text):
        element = keyword_type(shaped[2])
        try:
            return shaped_type(shaped[1], element) if element else None
        except ValueError:
            return None
    if text in ("true", "false"):
        return text == "true"
    if integer := _INTEGER.fullmatch(text):
        return int(integer[1])
    if string := _STRING.fullmatch(text):
        return string[1]
    if (integers := _INTEGERS.fullmatch(text)) and (text[0] == "[") == (text[-1] == "]"):
        return tuple(map(int, integers[1].split(",")))
    if _NAME.fullmatch(text):
        return SymbolRef((text[1:],)) if text[0] == "@" else DialectType(text[1:])
    return keyword_type(text)
