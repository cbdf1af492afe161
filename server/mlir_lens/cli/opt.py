"""Stands in for tf-opt and mlir-hlo-opt in RUN lines. Passes run in the order given; flags take one dash or two."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from mlir_analysis import Document, parse
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.diagnostic import Diagnostic, Place, Severity
from mlir_analysis.lit.expectations import KINDS, compare, expectations
from mlir_analysis.syntax.buffer import Span
from mlir_analysis.syntax.lexical import BLANK, comment_start

from . import excerpts
from .files import InputError, load
from .passes import PASSES, Outcome


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default="-", metavar="FILE", help="default: standard input")
    parser.add_argument("-o", "--o", dest="output", default="-", metavar="FILE", help="default: standard output")
    for flag, summary in (
        ("split-input-file", "treat the parts between `// -----` lines as separate files"),
        ("verify-diagnostics", "succeed only if the diagnostics are those that `expected-` comments name"),
        ("allow-unregistered-dialect", argparse.SUPPRESS),
    ):
        parser.add_argument(f"--{flag}", f"-{flag}", action="store_true", help=summary)
    parser.set_defaults(passes=[])
    for name, entry in PASSES.items():
        flags = f"--{name}", f"-{name}"
        parser.add_argument(*flags, action="append_const", dest="passes", const=(name, ""), help=entry.summary)
        if entry.options:
            flags = f"--{name}:", f"-{name}:"
            parser.add_argument(*flags, action="append", dest="passes", type=_with(name), help=argparse.SUPPRESS)


def prepare(arguments: list[str]) -> list[str]:
    """A pass's options follow `=` and never a blank, which argparse can only express with a flag of their own."""
    split = [argument.partition("=") for argument in arguments]
    return [
        f"{flag}:={rest}"
        if equals and (entry := PASSES.get(flag.lstrip("-"))) and entry.options
        else flag + equals + rest
        for flag, equals, rest in split
    ]


def _with(name: str) -> Callable[[str], tuple[str, str]]:
    return lambda options: (name, options)


def run(options: argparse.Namespace) -> int:
    document = load(options.path, options.split_input_file)
    path = "<stdin>" if options.path == "-" else options.path
    if document.refusal:
        excerpts.report_errors(document, path)
        return 1
    passes = [(name, _pass_options(name, text)) for name, text in options.passes]
    outputs, failed = [], False
    for chunk in document.chunks:
        text, found = _run_passes(document, chunk, passes)
        if options.verify_diagnostics:
            found = _verify(found, chunk)
        for diagnostic in found:
            sys.stderr.write(excerpts.render(diagnostic, path, document.lines, KINDS[diagnostic.severity]))
        failed |= any(diagnostic.severity is Severity.ERROR for diagnostic in found)
        if chunk is not document.chunks[0]:
            outputs.append(f"{document.lines[chunk.start].strip()}\n" if chunk.dump else "// -----\n")
        outputs.append(text)
    _write("".join(outputs).replace("\n", document.buffer.newline), options.output, failed)
    return int(failed)


def _pass_options(name: str, text: str) -> dict[str, str]:
    given = dict(word.partition("=")[::2] for word in text.strip("{}").split())
    if unknown := given.keys() - PASSES[name].options:
        raise InputError(f"--{name} has no option {min(unknown)!r}; it has {', '.join(PASSES[name].options)}")
    return given


def _run_passes(
    document: Document, chunk: Chunk, passes: list[tuple[str, dict[str, str]]]
) -> tuple[str, list[Diagnostic]]:
    """The chunk's output, and its diagnostics at their places in the input."""
    found, printed = sorted(chunk.errors(), key=lambda each: each.span), ""
    original, text = chunk, "\n".join(chunk.lines[chunk.start : chunk.end])
    is_stale = False
    for name, pass_options in passes:
        if any(each.severity is Severity.ERROR for each in found):
            break
        if is_stale:
            document = parse(text, split=False)
            chunk = document.chunks[0]
        outcome: Outcome = PASSES[name].load()(chunk, pass_options)
        printed += outcome.printed
        found += [each if chunk is original else _carried_back(each, chunk, original) for each in outcome.diagnostics]
        if is_stale := bool(outcome.edits):
            end = document.buffer.clamp((chunk.end - 1, sys.maxsize))
            whole = Span((chunk.start, 0), max([end, *(edit.span.end for edit in outcome.edits)]))
            text = document.buffer.preview(outcome.edits, whole)
    if any(each.severity is Severity.ERROR for each in found):
        return "", found
    return printed + _without_comments(text), found


def _carried_back(diagnostic: Diagnostic, chunk: Chunk, original: Chunk) -> Diagnostic:
    """A diagnostic on rewritten text goes to the input's line of the same text, or else to the chunk's first."""
    (row, column), (last, end) = diagnostic.span
    rows = [each for each in range(original.start, original.end) if original.lines[each] == chunk.lines[row]]
    span = Span((rows[0], column), (rows[0] + last - row, end)) if len(rows) == 1 else Span(*[(original.start, 0)] * 2)
    return Diagnostic(diagnostic.code, diagnostic.severity, diagnostic.message, Place(span))


def _without_comments(text: str) -> str:
    lines = ((line[: comment_start(line)] if "//" in line else line).rstrip(BLANK) for line in text.split("\n"))
    return "".join(f"{line}\n" for line in lines if line)


def _verify(found: list[Diagnostic], chunk: Chunk) -> list[Diagnostic]:
    unexpected, unmet = compare(found, expectations(chunk.lines, chunk.start, chunk.end))
    problems = [(f"unexpected {KINDS[each.severity]}: {each.message}", each.span) for each in unexpected]
    problems += [(f'expected {each.kind} "{each.text}" was not produced', Span(each.at, each.at)) for each in unmet]
    return [Diagnostic("verify", Severity.ERROR, message, Place(span)) for message, span in problems]


def _write(text: str, path: str, failed: bool) -> None:
    if path == "-":
        sys.stdout.write(text)
    elif not failed:  # The file may be the input, whose failed chunks would be lost.
        try:
            Path(path).write_bytes(text.encode(errors="surrogateescape"))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
