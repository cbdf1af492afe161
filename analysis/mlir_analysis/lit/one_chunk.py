"""Makes a test of one chunk of a file that is run with `--split-input-file`.

FileCheck knows nothing of chunks, so a chunk's CHECK lines may rest on another's. Such chunks are run with it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain

from ..ir.chunk import Chunk
from ..ir.document import Document
from ..ir.functions import functions_in, symbol_name
from .filecheck.bindings import bindings
from .filecheck.calls import FileCheckCall, filecheck_calls
from .filecheck.directives import Directive, DirectiveReader
from .run_lines import run_lines

_Directives = list[tuple[int, Directive]]
_FOLLOWS_A_MATCH = ("NEXT", "SAME", "EMPTY")
# `@main`
_SYMBOL = re.compile(r"@[\w$.]+")


def chunk_tests(document: Document) -> list[Chunk]:
    """The chunks that are tests of their own: those of a file that a RUN line splits. `split-file` needs all parts."""
    commands = " ".join(run.command for run in run_lines(document.lines))
    is_split = len(document.chunks) > 1 and "split-input-file" in commands and "split-file" not in commands
    return [chunk for chunk in document.chunks if chunk.body.items] if is_split else []


def chunk_name(chunk: Chunk) -> str:
    """Its first function or other symbol, or else its first op."""
    named = next(chain(functions_in(chunk.body), (op for op in chunk.body.walk_ops() if op.form.symbol)), None)
    return f"@{symbol_name(named)}" if named else next((op.name for op in chunk.body.ops if op.name), "Chunk")


def text_for_line(document: Document, line: int) -> str | None:
    """The `chunk_text` of the chunk at a line."""
    chunk, chunks = document.chunk_at(line), document.chunks
    rows = [range(each.start, each.end) for each in chunks]
    return chunk_text(document.lines, rows, chunks.index(chunk)) if chunk else None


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
    checks = [each for _, each in DirectiveReader(call.prefixes).read_all(lines)] if call.reads_own_file else []
    # With the default prefix, `--implicit-check-not` is a check of its own.
    is_implicit = "implicit-check-not" in call.arguments and "check-prefix" not in call.arguments
    if not checks and not is_implicit:
        return " " if call.pipe else "true "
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
    for call in {tuple(call.prefixes): call for call in calls}.values():
        directives = list(DirectiveReader(call.prefixes).read_all(lines))
        for line, other in [*_dependencies(directives, call), *_subjects(directives, lines, chunks)]:
            needs.setdefault(bisect_right(starts, line) - 1, set()).add(bisect_right(starts, other) - 1)
    needed, pending = set[int](), [wanted]
    while pending:
        if (number := pending.pop()) not in needed:
            needed.add(number)
            pending += needs.get(number, ())
    return needed


def _dependencies(directives: _Directives, call: FileCheckCall) -> Iterator[tuple[int, int]]:
    """Pairs of lines: a directive, and another that it cannot do without."""
    last_match = None
    for row, directive in directives:
        if directive.kind in _FOLLOWS_A_MATCH and last_match is not None:
            yield row, last_match
        if directive.kind != "NOT":
            last_match = row
    yield from ((use.line, definition.line) for _, use, definition in bindings(directives, call) if definition)


def _subjects(directives: _Directives, lines: Sequence[str], chunks: Sequence[range]) -> Iterator[tuple[int, int]]:
    """Pairs of lines: a directive that names a symbol which its own chunk lacks, and where that is next written."""
    rows_of: dict[str, list[int]] = {}
    for row, line in enumerate(lines):
        for symbol in _SYMBOL.findall(line.partition("//")[0]):
            rows_of.setdefault(symbol, []).append(row)
    for row, directive in directives:
        own = chunks[bisect_right(chunks, row, key=lambda rows: rows.start) - 1]
        symbol = _SYMBOL.search(lines[row], directive.pattern_start)
        rows = rows_of.get(symbol[0]) if symbol and directive.kind != "NOT" else None
        if not rows:
            continue
        nearest = rows[min(bisect_left(rows, own.start), len(rows) - 1)]
        if nearest not in own:
            yield row, nearest
