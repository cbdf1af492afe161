"""Reads what a test's script printed: whether it passed, and at which line of the test it did not."""

import re
from bisect import bisect_right
from typing import Literal, NamedTuple

from ..syntax.separators import MARKER
from .filecheck.calls import own_calls
from .filecheck.directives import DirectiveReader
from .run_lines import run_lines

# The script's last word: `PASS`, or `FAIL (exit status 1)` and the like.
_VERDICT = re.compile(r"(PASS|XFAIL|FAIL|UNRESOLVED)(?: \((.*)\))?$", re.MULTILINE)
# `RUN at line 1: mlir-opt ...`
_RUN = re.compile(r"^RUN at line (\d+): .*\n", re.MULTILINE)
# What follows the test's path in `test.mlir:12:11: error: CHECK-NEXT: expected string not found in input`.
# Older tools count from a chunk's separator: `within split at test.mlir:30 offset :4:3: error: ...`.
_ERROR = r":(?:(\d+) offset :)?(\d+)(?::\d+)?: error: (.*)"


class Verdict(NamedTuple):
    """How a test ended."""

    status: Literal["passed", "failed", "unresolved"]
    row: int | None = None
    """The CHECK line that failed, or the op that the tool rejected, or else the RUN line."""
    message: str = ""


def read_verdict(log: str, path: str) -> Verdict:
    """`path` is what `%s` stood for."""
    endings = list(_VERDICT.finditer(log))
    word, reason = endings[-1].groups("") if endings else ("FAIL", "the script ended early")
    if word in ("PASS", "XFAIL"):
        return Verdict("passed")
    status: Literal["failed", "unresolved"] = "failed" if word == "FAIL" else "unresolved"
    runs = list(_RUN.finditer(log))
    if not runs:
        return Verdict(status, None, reason)
    messages = log[runs[-1].end() :]
    # A tool that reads the test from a pipe calls it `<stdin>`. So does FileCheck its input, but only in notes.
    if error := re.search(f"(?:{re.escape(path)}|^<stdin>){_ERROR}", messages, re.MULTILINE):
        return Verdict(status, int(error[2]) + int(error[1] or 1) - 2, error[3])
    return Verdict(status, int(runs[-1][1]) - 1, messages.strip()[:2000])


def side_by_side(lines: list[str], starts: list[int], row: int | None, output: str) -> tuple[str, str]:
    """The directives around the one that failed, and the part of the output that they are about.

    `starts` are the first rows of the test's chunks. Both texts are empty unless the row holds a directive.
    """
    calls = [call for _, call in own_calls(run_lines(lines))]
    reader = DirectiveReader(prefix for call in calls for prefix in call.prefixes)
    if row is None or not 0 <= row < len(lines) or not (failed := reader.read(lines[row])):
        return "", ""
    number = bisect_right(starts, row) - 1
    rows = range(starts[number], [*starts, len(lines)][number + 1])
    prefixes = next(call.prefixes for call in calls if failed.prefix in call.prefixes)
    checks = [lines[at][directive.start :] for at, directive in DirectiveReader(prefixes).read_all(lines, rows)]
    parts = output.split(f"{MARKER}\n")
    return "\n".join(checks) + "\n", parts[number] if len(parts) == len(starts) else output
