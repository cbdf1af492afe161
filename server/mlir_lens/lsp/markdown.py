"""Puts the user's text into Markdown so that it stays text."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from lsprotocol import types

from mlir_analysis.analyses.excerpts import shorten
from mlir_analysis.syntax.buffer import Span

from .open_file import OpenFile

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_BACKTICKS = re.compile("`+")
# All the markup that hovers use: a block, `code`, an escape such as `\%`, and what surrounds a link or bold text.
_MARKUP = re.compile(
    r"^(?P<fence>```+)\w*\n(?P<block>.*?)\n(?P=fence)$|(?P<ticks>`+)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
    r"|\\(?P<escaped>[!-/:-@\[-`{-~])|\[(?=(?:\\.|[^\[\]\\`\n])*(?:`|\]\())|\]\([^)\s]*\)|\*\*",
    re.MULTILINE | re.DOTALL,
)


def text(plain: str) -> str:
    """Running text, on one line."""
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(plain.split()))


def code(plain: str, limit: int = 200) -> str:
    """A code span, on one line and at most `limit` characters long."""
    plain = shorten(" ".join(plain[: 2 * limit].splitlines()), limit)
    fence = _fence(plain, 1)
    return f"{fence} {plain} {fence}" if "`" in plain or not plain else f"`{plain}`"


def block(plain: str, language: str = "mlir") -> str:
    """A block of code."""
    fence = _fence(plain, 3)
    return f"{fence}{language}\n{plain}\n{fence}"


def link(label: str, file: OpenFile, span: Span) -> str:
    """`label` is Markdown already."""
    return link_to(label, file.uri, span.start[0] + 1, file.character(span.start) + 1)


def link_to(label: str, uri: str, line: int, column: int) -> str:
    """The line and the column count from 1."""
    return f"[{label}]({quote(uri, safe='%/:@?=&+', errors='replace')}#L{line},{column})"


def listing(items: list[str], total: int) -> str:
    """`a, b and 3 more`"""
    return ", ".join(items) + (f" and {total - len(items):,} more" if total > len(items) else "")


def content(text: str, formats: Sequence[types.MarkupKind] | None) -> types.MarkupContent:
    """In the first of the formats that the editor takes. One that names none gets plain text."""
    if formats and formats[0] == types.MarkupKind.Markdown:
        return types.MarkupContent(types.MarkupKind.Markdown, text)
    return types.MarkupContent(types.MarkupKind.PlainText, as_plain_text(text))


def as_plain_text(markdown: str) -> str:
    """What this module's Markdown reads as, for an editor that would show the markup. A link leaves its label."""

    def shown(match: re.Match[str]) -> str:
        if (span := match["code"]) is not None:
            return span[1:-1] if span.startswith(" ") and span.endswith(" ") else span
        return match["block"] or match["escaped"] or ""

    return _MARKUP.sub(shown, markdown)


def _fence(plain: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(plain))])
