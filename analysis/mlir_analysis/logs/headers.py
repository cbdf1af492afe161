"""What the header of a dump says."""

import re
from typing import NamedTuple

from ..lexical import unquote

# `('func.func' operation: @main)`, where the whole module is printed after a pass on one of its ops.
_TARGET = re.compile(r"\('([^']+)' operation(?:: @(.*))?\)$")
_WHEN = re.compile(r"(Before|After)\b\s*")
# `CSE (cse)`, `CSE Failed (cse)`, and LLVM 23's `Canonicalizer: canonicalize{top-down=true}`.
_ARGUMENT = re.compile(r" \(([\w\-]*)\)|: ([\w\-]*)(?=[{ ]|$)")
_FAILED = re.compile(r" Failed\b")


class Header(NamedTuple):
    """One `IR Dump` line, taken apart."""

    when: str
    """`Before`, `After`, or empty for IR that was printed on request, and for the tool's own output."""
    name: str
    """The pass's class and its flag, as in `CSE (cse)`."""
    options: str = ""
    has_failed: bool = False
    target: tuple[str, str] | None = None
    """The name and symbol of the op that the pass ran on, where the header gives them."""


def parse_header(title: str) -> Header:
    """`title` is what follows `IR Dump`."""
    target = None
    if found := _TARGET.search(title):
        title, target = title[: found.start()], (found[1], unquote(found[2] or ""))
    when = _WHEN.match(title)
    title, brace, options = title[when.end() if when else 0 :].partition("{")
    options, _, tail = options.rpartition("}") if "}" in options else (options, "", "")
    title, failures = _FAILED.subn("", title.rstrip() + tail.rstrip())
    if argument := _ARGUMENT.search(title):
        flag = argument[1] or argument[2]
        title = title[: argument.start()].rpartition("::")[2] + (f" ({flag})" if flag else "")
    name = title.strip() or "IR Dump"
    return Header(when[1] if when else "", name, " ".join(options.split()) if brace else "", failures > 0, target)
