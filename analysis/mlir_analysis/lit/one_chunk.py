"""Makes a test of one chunk of a file that is run with `--split-input-file`.

FileCheck knows nothing of chunks, so a chunk's CHECK lines may rest on another's. Such chunks are run with it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from .filecheck import CheckLine, FileCheckCall, check_lines, filecheck_calls
from .run_lines import run_lines

_FOLLOWS_A_MATCH = ("NEXT", "SAME", "EMPTY")
# `@main`
_SYMBOL = re.compile(r"@[\w$.]+")


def chunk_text(lines: Sequence[str], chunks: Sequence[range], wanted: int) -> str:
    """The text to run for `chunks[wanted]`. Other chunks become blank lines, so that line numbers stay true."""
    kept = sorted(_needed_chunks(lines, chunks, wanted))
    text = [""] * chunks[kept[-1]].stop
    for number in kept:
        rows = chunks[number]
        text[rows.start : rows.stop] = lines[rows.start : rows.stop]
    first = chunks[kept[0]].start
    if first < len(text) and text[first].lstrip().startswith("// -----"):
        text[first] = ""
    return "\n".join(text) + "\n"


def chunk_command(command: str, text: str) -> str:
    """A RUN line's command for a `chunk_text`. FileCheck would fail on each prefix that the text does not use."""
    lines = text.split("\n")
    for call in reversed(filecheck_calls(command)):
        command = command[: call.start] + _narrowed(call, command[call.start : call.end], lines) + command[call.end :]
    return command.rstrip()


def _narrowed(call: FileCheckCall, written: str, lines: list[str]) -> str:
    checks = list(check_lines(lines, call.prefixes)) if "%s" in call.arguments else []
    # With the default prefix, `--implicit-check-not` is a check of its own.
    is_implicit = "implicit-check-not" in call.arguments and "check-prefix" not in call.arguments
    if not checks and not is_implicit:
        return " " if call.is_piped else "true "
    used = sorted({check.prefix for check in checks})
    if used and used != sorted(call.prefixes):
        written = written.removesuffix(call.arguments) + call.arguments_for(used)
    # A chunk that fails as expected prints nothing.
    if all(check.kind == "NOT" for check in checks) and "allow-empty" not in written:
        written += " --allow-empty "
    return written


def _needed_chunks(lines: Sequence[str], chunks: Sequence[range], wanted: int) -> set[int]:
    starts = [rows.start for rows in chunks]
    calls = [call for run in run_lines(lines) for call in filecheck_calls(run.command)]
    needs: dict[int, set[int]] = {}
    for prefixes in {tuple(call.prefixes) for call in calls}:
        checks = list(check_lines(lines, list(prefixes)))
        for line, other in [*_dependencies(checks), *_subjects(checks, lines, chunks)]:
            needs.setdefault(bisect_right(starts, line) - 1, set()).add(bisect_right(starts, other) - 1)
    needed, pending = set[int](), [wanted]
    while pending:
        if (number := pending.pop()) not in needed:
            needed.add(number)
            pending += needs.get(number, ())
    return needed


def _dependencies(checks: list[CheckLine]) -> Iterator[tuple[int, int]]:
    """Pairs of lines: a directive, and an earlier one that it cannot do without."""
    definitions: dict[str, int] = {}
    last_match = None
    for check in checks:
        if check.kind in _FOLLOWS_A_MATCH and last_match is not None:
            yield check.line, last_match
        if check.kind != "NOT":
            last_match = check.line
        for name, is_definition in check.variables():
            if is_definition:
                definitions[name] = check.line
            elif name in definitions:
                yield check.line, definitions[name]


def _subjects(checks: list[CheckLine], lines: Sequence[str], chunks: Sequence[range]) -> Iterator[tuple[int, int]]:
    """Pairs of lines: a directive that names a symbol which its own chunk lacks, and where that is next written."""
    rows_of: dict[str, list[int]] = {}
    for row, line in enumerate(lines):
        for symbol in _SYMBOL.findall(line.partition("//")[0]):
            rows_of.setdefault(symbol, []).append(row)
    for check in checks:
        own = chunks[bisect_right(chunks, check.line, key=lambda rows: rows.start) - 1]
        symbol = _SYMBOL.search(check.pattern)
        rows = rows_of.get(symbol[0]) if symbol and check.kind != "NOT" else None
        if not rows:
            continue
        nearest = rows[min(bisect_left(rows, own.start), len(rows) - 1)]
        if nearest not in own:
            yield check.line, nearest
