"""MLIR's tokens as regular expressions, and masks that hide what brackets and strings hold.

Every repetition is possessive, so no pattern backtracks and matching stays linear. A repeated group ends in an
empty alternative, as in `(?:ab|)*+`, because Python before 3.11.5 keeps what a round that fails has consumed.
"""

import re
from collections.abc import Iterator

MAX_NESTING = 500

BLANK = " \t\f\v\ufeff"
# `re` passes over `[^"]` several times sooner than over a set, and a string may be 100 MB long.
STRING = r'"(?>[^"]*+(?<!\\)(?=")|[^"\\\n]*+(?:\\.[^"\\\n]*+|)*+)"'
ANY_STRING = STRING + "?+"
"""Also one that is never closed. A search that skipped only its first quote would take quadratic time."""
IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_$.]*+"
SUFFIX = r"(?:[0-9]++|[A-Za-z_$.\-][A-Za-z0-9_$.\-]*+)"
VALUE = rf"%{SUFFIX}(?:#[0-9]++|)?+"
SYMBOL = rf"@(?:{IDENTIFIER}|{STRING})"
ALIAS = r"[!#](?:[A-Za-z_][A-Za-z0-9_$\-]*+|[0-9]++(?!\w))(?![.<])"


def _group(depth: int, plain: str) -> str:
    inner = f"|{_group(depth - 1, plain)}" if depth else ""
    return rf"[(\[{{](?:{plain}|{STRING}{inner}|)*+[)\]}}]"


def _angle(depth: int) -> str:
    inner = f"|{_angle(depth - 1)}" if depth else ""
    group = _group(min(depth, 2), r'[^()\[\]{}"]++')
    return rf'<(?:[^<>()\[\]{{}}"\-]++|->?+|{STRING}{inner}|{group}|)*+>'


# These two match a few levels of nesting in one step. Their users count brackets beyond that.
GROUP = _group(4, r'[^()\[\]{}"/]++|/(?!/)')
"""A balanced `(...)`, `[...]` or `{...}` with no comment in it."""
ANGLE = _angle(3)
"""A balanced `<...>`. A dialect's type may hold `//`, which is no comment there."""

VALUES = re.compile(f"({VALUE})")
BALANCED = re.compile(f"{STRING}|{ANGLE}|{GROUP}")
# One bracket; or a string, `->` or `<=`, which only look as if they held one.
BRACKET = re.compile(rf"{ANY_STRING}|->|[<>]=|[()\[\]{{}}<>]")
# The commonest groups have none inside. Beginning with a set of characters lets `re` skip to them.
_OPAQUE = re.compile(
    r"""["{<](?:(?<=")[^"\\\n]*+"|(?<=\{)[^()\[\]{}"/]*+\}|(?<=<)(?!=|\s+%)(?:[^<>()\[\]{}"\-]*+>)?|(?<!<))"""
)
_LIST = re.compile(r"[(\[](?:[^()\[\]{}/]*+[)\]])?")
_COMMA = re.compile(r"[,(\[]")
# ` = arith.negf %x`: the text before a name, and the name.
_TEXT_THEN_VALUE = re.compile(rf'((?:[^"%]++|{ANY_STRING}|(?!{VALUE})%|)*+)({VALUE})?')
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|.)")
# All up to a `//`, or to the `<` of a dialect's attribute or type, such as `#my.path<a//b>`.
_CODE = re.compile(rf'(?:[^"/#!]++|{ANY_STRING}|/(?!/)|[#!][\w$.\-]*+(?!<)|)*+(?:[#!][\w$.\-]*+|)?+')


def group_end(text: str, start: int) -> int:
    """One past the bracket or quote that closes the one at `start`; -1 if none does."""
    if match := BALANCED.match(text, start):
        return match.end()
    if text[start] == '"':
        return -1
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


def _hide(text: str, groups: re.Pattern[str]) -> str:
    """`groups` matches a whole group, or else only its opening bracket."""
    pieces: list[str] = []
    misses = done = position = 0
    # Each miss may read to the end, so a text full of unclosed brackets is given up on.
    while misses < 8 and (match := groups.search(text, position)):
        start, position = match.span()
        if position - start == 1 and (position := group_end(text, start)) < 0:
            position, misses = start + 1, misses + 1
        else:
            pieces += text[done : start + 1], "_" * (position - start - 2)
            done = position - 1
    pieces.append(text[done:])
    return "".join(pieces)


def mask(text: str) -> str:
    """`text` with the insides of strings, `<...>` and `{...}` turned to `_`. Offsets are kept."""
    return _hide(text, _OPAQUE)


def flatten(masked: str) -> str:
    """A mask with the insides of `(...)` and `[...]` hidden too."""
    return _hide(masked, _LIST) if "(" in masked or "[" in masked else masked


def split_list(masked: str, start: int, end: int) -> list[tuple[int, int]]:
    """The offsets of each comma-separated element between two offsets of a mask, blanks included."""
    position, elements = start, []
    while match := _COMMA.search(masked, position, end):
        position = match.end()
        if match[0] == ",":
            elements.append((start, position - 1))
            start = position
        elif (position := group_end(masked, position - 1)) < 0:
            break
    if start < end and not masked[start:end].isspace():
        elements.append((start, end))
    return elements


def cut_values(text: str, names: list[str]) -> str:
    """Moves each `%name` outside a string into `names`, and leaves a NUL in its place."""
    parts = VALUES.split(text)
    between: list[str] = parts[::2]
    # Without escapes, a name can be in a string only after an odd number of quotes.
    if '"' not in text or ("\\" not in text and not any(part.count('"') % 2 for part in between)):
        names += parts[1::2]
        return "\0".join(between)
    pairs = _TEXT_THEN_VALUE.findall(text)
    found = [name for _, name in pairs if name]
    names += found
    return "\0".join([before for before, _ in pairs[: len(found) + 1]])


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
