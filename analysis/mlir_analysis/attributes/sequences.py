"""Values written one after another in a dialect's own syntax, as in `dims = [0] x [1]` or `low[%a, 1] high[0, 0]`."""

import re
from functools import lru_cache

from ..lexical import flatten, mask, split_list
from .keywords import keyword_type
from .parser import parse_attribute
from .values import Attribute, Keyword

DYNAMIC = -(1 << 63)
"""Stands for an SSA value in a list of constants, as it does in the generic form."""

# In a flattened mask: `dense<_> : tensor<_>`, `[_]`, `(_)`, `{_}`, `"_"`, `%`, `-1.5e-3`, `word` or `#a.b<_>`
_VALUE = re.compile(
    r'(?:dense|dense_resource|sparse)\s*<_*>\s*:\s*\w+<_*>|\[_*\]|\(_*\)|\{_*\}|"_*"|[%?]|[-+]?\d[\w.+-]*'
    r"|[#!@]?[A-Za-z_][\w$.]*(?:<_*>)?"
)
_WORD = re.compile(r"[A-Za-z_][\w$.]*|\?")
_RANGE = re.compile(r"\d+(?:\s*:\s*\d+){1,2}")  # `1:8:2`
_DEEPEST = 8
_LONGEST_REMEMBERED = 2000


def values_in(text: str) -> tuple[Attribute | None, ...]:
    """The words, literals and lists of a text, without punctuation and `%` names. None for what cannot be read.

    A list in brackets or parentheses is a tuple, and so is a range such as `1:8:2` in one.
    """
    return _remembered_values(text) if len(text) <= _LONGEST_REMEMBERED else _values(text)


def _values(text: str) -> tuple[Attribute | None, ...]:
    found: list[Attribute | None] = []
    for match in _VALUE.finditer(flatten(mask(text))):
        piece = text[match.start() : match.end()]
        if piece[0] == "(" and "=" in piece and "(" not in piece[1:]:  # `(%x, k = 2)` holds clauses of its own.
            found += _values(piece[1:-1])
        elif piece != "%":
            found.append(_value(piece, 0))
    return tuple(found)


_remembered_values = lru_cache(maxsize=4096)(_values)


def _value(text: str, depth: int) -> Attribute | None:
    if text == "%":
        return DYNAMIC
    if text[:1] + text[-1:] in ("[]", "()"):
        if depth == _DEEPEST:
            return None
        spans = split_list(mask(text), 1, len(text) - 1)
        members = [_value(text[start:end].strip(), depth + 1) for start, end in spans]
        return None if None in members else tuple(each for each in members if each is not None)
    if _RANGE.fullmatch(text):
        return _value(f"[{text.replace(':', ',')}]", depth)
    if _WORD.fullmatch(text) and text not in ("true", "false"):
        return keyword_type(text) or Keyword(text)
    return None if "%" in mask(text) else parse_attribute(text)
