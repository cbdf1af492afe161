"""FileCheck: its calls in a RUN line, and the CHECK lines that they read."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# `| FileCheck %s --check-prefix=A`, up to the next command. Variables may be set before it, and `2>&1` may follow.
_CALL = re.compile(
    r"""(?P<pipe>(?<!\|)\|&?\s*)?(?<![\w./=-])(?:\w+=\S*\s+)*(?:[\w./%-]*/)?(?:FileCheck|filecheck)(?:-\d+)?(?=\s|$)"""
    r"""(?P<arguments>(?:"[^"]*"|'[^']*'|>&|[^|&;)])*)"""
)
# ` --check-prefix A` or ` -check-prefixes="A,B"`
_PREFIX_FLAG = re.compile(r"""\s+--?check-prefix(?:es)?[= ]+["']?([\w,-]+)["']?""")
# What follows a prefix in `CHECK:`, `CHECK-COUNT-2:` or `CHECK-NEXT{LITERAL}:`, but not in `CHECK-SMALL:`.
_AFTER_PREFIX = r"(?:-(?P<kind>NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+))?(?P<literal>\{ *LITERAL *\})?:(?P<pattern>.*)"
# `[[X]]` and `[[#X + 1]]` use a variable; `[[X:.*]]` and `[[#%x,X:]]` define it.
_VARIABLE = re.compile(r"\[\[(?:(\$?[A-Za-z_]\w*)(:|\]\])|#(?:%[^,\]]*,)?\s*(?:(\$?\w+)\s*:)?([^\[\]]*)\]\])")
# `X` in `add(X, 0x10) + @LINE`
_OPERAND = re.compile(r"(?<![\w@$])\$?[A-Za-z_]\w*\b(?!\s*\()")


class FileCheckCall(NamedTuple):
    """Where a command runs FileCheck."""

    start: int
    """Of the `|` before it, if there is one."""
    end: int
    is_piped: bool
    arguments: str

    @property
    def prefixes(self) -> list[str]:
        """Those that it looks for, such as `CHECK`."""
        return [each for flag in _PREFIX_FLAG.findall(self.arguments) for each in flag.split(",") if each] or ["CHECK"]

    def arguments_for(self, prefixes: list[str]) -> str:
        """Its arguments, with these prefixes in place of its own."""
        return f"{_PREFIX_FLAG.sub('', self.arguments).rstrip()} --check-prefixes={','.join(prefixes)} "


class CheckLine(NamedTuple):
    """A directive such as `// CHECK-NEXT: return %[[X]]`."""

    line: int
    prefix: str
    kind: str
    """`NEXT`, `LABEL` and so on; empty for a plain check."""
    pattern: str
    is_literal: bool

    def variables(self) -> Iterator[tuple[str, bool]]:
        """The variables in its pattern from left to right, each with whether it is defined there."""
        if self.is_literal:
            return
        for name, after, number, expression in _VARIABLE.findall(self.pattern):
            yield from ((operand, False) for operand in _OPERAND.findall(expression))
            if name or number:
                yield name or number, after != "]]"


def filecheck_calls(command: str) -> list[FileCheckCall]:
    """Each place where a RUN line's command runs FileCheck."""
    return [
        FileCheckCall(match.start(), match.end(), bool(match["pipe"]), match["arguments"])
        for match in _CALL.finditer(command)
    ]


def check_lines(lines: Sequence[str], prefixes: list[str]) -> Iterator[CheckLine]:
    """The directives with these prefixes. `COM:` and `RUN:` hide one that follows them on their line."""
    directive = re.compile(rf"(?<![\w-])(?:(?:COM|RUN):|(?P<prefix>{'|'.join(prefixes)}){_AFTER_PREFIX})")
    for row, line in enumerate(lines):
        if (match := directive.search(line)) and match["prefix"]:
            yield CheckLine(row, match["prefix"], match["kind"] or "", match["pattern"], bool(match["literal"]))
