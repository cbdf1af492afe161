"""Patterns that pass over all of a line that can neither end an op nor change its brackets."""

import re
from functools import cache
from typing import NamedTuple

from ..lexical import ANGLE, BLANK, GROUP, IDENTIFIER, STRING, SUFFIX, VALUE
from . import boundaries
from .boundaries import BARE_OPS, DOTTED, GENERIC, RESULTS, Body
from .vocabulary import Vocabulary

_PUNCTUATION = r"->?+|/(?!/)|[<>]="
_LINE_END = r"\s*+(?:$|//)"
_NEXT_OP = rf"{RESULTS}\s*+=\s*+(?:{GENERIC}|{DOTTED})"
_TOKEN = rf"{VALUE}|[@^#!]?+(?:[\w$.]++|{STRING})|[%@^#!]"
_NAMING = r'\w+\.operator "[\w.]+"'  # In `torch.operator "onnx.Add"(%a)`, the string begins no generic op.
# What may begin a statement. `boundaries.begins_statement` has the last word.
_START = rf'{RESULTS}\s*+=\s*+["A-Za-z_]|{GENERIC}|{DOTTED}|{BARE_OPS}|[#!][\w$.\-]++\s*+='
_LABEL = rf"\^{SUFFIX}\s*+(?:\(.*\)\s*+)?:"
# The same, with the rest of it on later lines.
_CUT_SHORT = rf"(?:{RESULTS}\s*+[:,=]?+|{STRING}\s*+|[#!][\w$.\-]++){_LINE_END}|\^"

HEAD = re.compile(rf"\s*+(?:{RESULTS}\s*+(?:=\s*+|)?+|\^{SUFFIX}|)?+")
"""An op's results, or a block's name."""
TOKEN = re.compile(_TOKEN)
# `%a, "b" : i32`: all up to the next bracket, comment or op.
IN_BRACKETS = re.compile(rf'(?:[^"%()\[\]{{}}<>/,\-]++|{STRING}|,\s*+%|,|{_PUNCTUATION}|(?!{_NEXT_OP})%|)*+')
HOLDS_OPS = re.compile(rf"\{{\s*+(?:{_NEXT_OP}|{GENERIC}|{DOTTED}\s*+[%@^])")
"""A `{` that is surely a region's, wherever it stands."""
_HAS_LOCATION = re.compile(r"loc\s*\(")


class _Patterns(NamedTuple):
    outside_brackets: re.Pattern[str]
    whole_line: re.Pattern[str]


def _tokens_before(start: str) -> str:
    return (
        rf'[^"%@^#!\w$.()\[\]{{}}<>/,\-]++|(?:,|applies\b|wraps\b)\s*+(?:{_TOKEN})|,|{_PUNCTUATION}'
        rf"|(?!{start})(?:{_TOKEN})"
    )


@cache
def _patterns(words: frozenset[str]) -> _Patterns:
    start = _START + "".join(rf"|{word}\b" for word in sorted(words))
    dictionary = rf"(?=\{{\s*+(?:{IDENTIFIER}|{STRING})\s*+[=,]){GROUP}"
    groups = rf"(?<=\w){ANGLE}|(?!\(\s*+\{{|\{{){GROUP}|{dictionary}|(?=<\{{){ANGLE}"
    return _Patterns(
        re.compile(rf"(?:{_tokens_before(f'{start}|{_CUT_SHORT}')}|)*+"),
        re.compile(rf"(?:{_NAMING}|{_TOKEN})(?:{groups}|{_tokens_before(f'{start}|{_LABEL}')}|)*+"),
    )


def outside_brackets(vocabulary: Vocabulary) -> re.Pattern[str]:
    """Stops at a bracket, at a comment, and at whatever may begin the next statement."""
    return _patterns(vocabulary.words).outside_brackets


def is_whole_op(line: str, column: int, vocabulary: Vocabulary) -> bool:
    """Whether a line surely holds one op with no region, fault or comment, so that no `Scanner` is needed."""
    text = line[column:]
    return bool(
        text[:1] not in "#!^{}"
        and (head := HEAD.match(text))
        and text[-1] not in BLANK
        and boundaries.is_firm_start(text)
        and _patterns(vocabulary.words).whole_line.fullmatch(text, head.end())
        and not boundaries.is_open_ended(text)
        and not ("loc" in text and _HAS_LOCATION.search(text))
        and not ("[" in text and HOLDS_OPS.search(text))
        and (text[0] == "%" or boundaries.body_of(text) is Body.OTHER)
    )
