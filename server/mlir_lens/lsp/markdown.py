"""Puts the user's text into Markdown so that it stays text."""

import re
from urllib.parse import quote

from mlir_analysis.analyses.excerpts import shorten
from mlir_analysis.syntax.buffer import Span

from .open_file import OpenFile

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_BACKTICKS = re.compile("`+")


def text(plain: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(plain.split()))


def code(plain: str, limit: int = 200) -> str:
    plain = shorten(" ".join(plain[: 2 * limit].splitlines()), limit)
    fence = _fence(plain, 1)
    return f"{fence} {plain} {fence}" if "`" in plain or not plain else f"`{plain}`"


def block(plain: str) -> str:
    fence = _fence(plain, 3)
    return f"{fence}mlir\n{plain}\n{fence}"


def link(label: str, file: OpenFile, span: Span) -> str:
    """`label` is Markdown already."""
    return link_to(label, file.uri, span.start[0] + 1, file.character(span.start) + 1)


def link_to(label: str, uri: str, line: int, column: int) -> str:
    """The line and the column count from 1."""
    return f"[{label}]({quote(uri, safe='%/:@?=&+', errors='replace')}#L{line},{column})"


def listing(items: list[str], total: int) -> str:
    """`a, b and 3 more`"""
    return ", ".join(items) + (f" and {total - len(items):,} more" if total > len(items) else "")


def _fence(plain: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(plain))])
