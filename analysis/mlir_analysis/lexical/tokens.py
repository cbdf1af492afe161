"""MLIR's tokens, as regular expressions and by where they end.

Every repetition is possessive, so no pattern backtracks and matching stays linear. A repeated group ends in an
empty alternative, as in `(?:ab|)*+`, because Python before 3.11.5 keeps what a round that fails has consumed.
"""

import re
from typing import Final

from .characters import DIGITS, Characters, char_at

BLANK: Final = " \t\f\v\ufeff"
# `re` passes over `[^"]` several times sooner than over a set, and a string may be 100 MB long.
STRING: Final = r'"(?>[^"]*+(?<!\\)(?=")|[^"\\\n]*+(?:\\.[^"\\\n]*+|)*+)"'
ANY_STRING: Final = STRING + "?+"
"""Also one that is never closed. A search that skipped only its first quote would take quadratic time."""
IDENTIFIER: Final = r"[A-Za-z_][A-Za-z0-9_$.]*+"
SUFFIX: Final = r"(?:[0-9]++|[A-Za-z_$.\-][A-Za-z0-9_$.\-]*+)"
VALUE: Final = rf"%{SUFFIX}(?:#[0-9]++|)?+"
SYMBOL: Final = rf"@(?:{IDENTIFIER}|{STRING})"
ALIAS: Final = r"[!#](?:[A-Za-z_][A-Za-z0-9_$\-]*+|[0-9]++(?!\w))(?![.<])"


def _group(depth: int, plain: str) -> str:
    inner = f"|{_group(depth - 1, plain)}" if depth else ""
    return rf"[(\[{{](?:{plain}|{STRING}{inner}|)*+[)\]}}]"


def _angle(depth: int) -> str:
    inner = f"|{_angle(depth - 1)}" if depth else ""
    group = _group(min(depth, 2), r'[^()\[\]{}"]++')
    return rf'<(?:[^<>()\[\]{{}}"\-]++|->?+|{STRING}{inner}|{group}|)*+>'


# These two match a few levels of nesting, for use within other patterns. `group_end` has no such limit.
GROUP: Final = _group(4, r'[^()\[\]{}"/]++|/(?!/)')
"""A balanced `(...)`, `[...]` or `{...}` with no comment in it."""
ANGLE: Final = _angle(3)
"""A balanced `<...>`. A dialect's type may hold `//`, which is no comment there."""

_ESCAPE: Final = re.compile(rb"\\([0-9A-Fa-f]{2}|.)")
_STRING: Final = re.compile(STRING)
_ANY_STRING: Final = re.compile(ANY_STRING)
_ALIAS: Final = re.compile(ALIAS)
_IN_ALIAS: Final = Characters(r"A-Za-z0-9_$\-")
_IN_SUFFIX: Final = Characters(r"A-Za-z0-9_$.\-")
_IN_IDENTIFIER: Final = Characters("A-Za-z0-9_$.")


def string_end(text: str, start: int) -> int:
    """One past the `STRING` whose quote is at an offset; -1 if it is never closed."""
    close = text.find('"', start + 1)
    if close > 0 and text[close - 1] != "\\":
        return close + 1
    string = _STRING.match(text, start)
    return string.end() if string else -1


def any_string_end(text: str, start: int) -> int:
    """One past the `ANY_STRING` whose quote is at an offset."""
    if (end := string_end(text, start)) > 0:
        return end
    string = _ANY_STRING.match(text, start)
    return string.end() if string else start + 1


def alias_end(text: str, start: int) -> int:
    """One past the `ALIAS` whose sigil is at an offset; that offset if it begins a dialect's type or attribute."""
    if char_at(text, _IN_ALIAS.skip(text, start + 1)) == "." and not char_at(text, start + 1).isdigit():
        return start
    alias = _ALIAS.match(text, start)
    return alias.end() if alias else start


def identifier_end(text: str, start: int) -> int:
    """One past the `IDENTIFIER` at an offset; that offset if there is none."""
    first = char_at(text, start)
    return _IN_IDENTIFIER.skip(text, start) if first == "_" or first.isalpha() else start


def suffix_end(text: str, start: int) -> int:
    """One past the `SUFFIX` at an offset; that offset if there is none."""
    end = DIGITS.skip(text, start)
    return end if end > start else _IN_SUFFIX.skip(text, start)


def value_end(text: str, start: int) -> int:
    """One past the `VALUE` whose `%` is at an offset; one past the `%` if no name follows it."""
    end = suffix_end(text, start + 1)
    if char_at(text, end) == "#" and end > start + 1 and (number := DIGITS.skip(text, end + 1)) > end + 1:
        return number
    return end


def unquote(text: str) -> str:
    """The value of a string literal; a bare identifier comes back as it is."""
    if not text.startswith('"'):
        return text
    if "\\" not in text:
        return text[1:-1]

    def unescape(match: re.Match[bytes]) -> bytes:
        code = match[1]
        return bytes([int(code, 16)]) if len(code) == 2 else {b"n": b"\n", b"t": b"\t"}.get(code, code)

    return _ESCAPE.sub(unescape, text[1:-1].encode(errors="surrogatepass")).decode(errors="surrogateescape")


def quote(value: str) -> str:
    """A string literal, escaped as MLIR prints it."""
    plain = range(0x20, 0x7F)
    data = value.encode(errors="surrogateescape")
    body = "".join("\\\\" if b == 0x5C else chr(b) if b in plain and b != 0x22 else f"\\{b:02X}" for b in data)
    return f'"{body}"'
