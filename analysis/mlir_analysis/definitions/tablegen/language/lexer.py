"""Splits TableGen text into tokens, and applies the preprocessor."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'
_CODE = r"\[\{(?s:.*?)(?:\}\]|\Z)"
_DIRECTIVE = r"\#(?:(?:ifdef|ifndef|define)[ \t]+\w+|(?:else|endif)\b)"
# One token after any blanks and line comments: `def`, `$lhs`, `!if`, `-1`, `"text"`, `[{code}]`, `#ifdef X`, `<`.
_TOKEN = re.compile(rf"\s*(?://.*\s*)*([$!+-]?\w+|{_STRING}|{_CODE}|{_DIRECTIVE}|/\*|\.\.\.|\S|\Z)")
_COMMENT_MARK = re.compile(r"/\*|\*/")
# `include "a.td"` or `#define X`. Strings, code and comments match too, so that their insides are passed over.
_HEADER = re.compile(rf'//.*|{_STRING}|{_CODE}|/\*(?s:.*?)(?:\*/|\Z)|include\s*"([^"\n]+)"|\#define[ \t]+(\w+)')


class Tokens(NamedTuple):
    """Tokens as written, and the line of each, counted from 0."""

    texts: list[str]
    lines: list[int]


def includes_and_macros(text: str) -> Iterator[tuple[str, str]]:
    """Each `(path, "")` that the text may include and `("", macro)` that it may define, whatever the conditions."""
    return (pair for pair in _HEADER.findall(text) if pair != ("", ""))


def tokenize(text: str, macros: set[str], macros_of: Callable[[str], Iterable[str]]) -> Tokens:
    """The tokens that the preprocessor keeps. `macros` grows by `#define`, and by `macros_of` each included path."""
    texts: list[str] = []
    lines: list[int] = []
    conditions: list[bool] = []
    line = counted = skipping = 0
    for match in _matches(text):
        token, start = match[1], match.start(1)
        line += text.count("\n", counted, start)
        counted = start
        if token[0] == "#" and len(token) > 1:
            directive, _, macro = " ".join(token.split()).partition(" ")
            if directive in ("#ifdef", "#ifndef"):
                conditions.append((macro in macros) == (directive == "#ifdef"))
                skipping += not conditions[-1]
            elif directive == "#else" and conditions:
                conditions[-1] = not conditions[-1]
                skipping += -1 if conditions[-1] else 1
            elif directive == "#endif" and conditions:
                skipping -= not conditions.pop()
            elif directive == "#define" and not skipping:
                macros.add(macro)
        elif not skipping:
            if token[0] == '"' and texts and texts[-1] == "include":
                macros.update(macros_of(token[1:-1]))
            texts.append(token)
            lines.append(line)
    return Tokens(texts, lines)


def _matches(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while True:
        for match in _TOKEN.finditer(text, position):
            if match[1] == "/*":
                position = _comment_end(text, match.start(1))
                break
            if not match[1]:
                return
            yield match


def _comment_end(text: str, start: int) -> int:
    depth = 0  # Block comments nest.
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)
