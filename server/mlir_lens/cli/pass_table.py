"""Lists the passes of a log with what each did, or prints one pass's diff."""

import argparse
import os
from pathlib import Path

from mlir_analysis.logs.diff import sides
from mlir_analysis.logs.linked import dumps_under
from mlir_analysis.logs.loading import log_of, log_of_files
from mlir_analysis.logs.log import Log
from mlir_analysis.logs.passes import Outcome, Pass
from mlir_analysis.logs.unified import hunks

from .excerpts import printable, report_errors
from .files import InputError, load, print_json

_WIDEST = 80
"""A longer name or subject does not widen its column."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the log, and what to show of it."""
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="LOG",
        help="a log, - for standard input, a folder of dumps, or the files of one program's stages in order",
    )
    parser.add_argument("--op", metavar="NAME", help="only the passes that changed how many of this op there are")
    parser.add_argument("--changed", action="store_true", help="leave out the passes that changed nothing")
    parser.add_argument("--diff", type=int, metavar="N", help="print the diff of the pass with this number")
    parser.add_argument("--format", choices=["text", "json"], default="text", help="of the table")


def run(options: argparse.Namespace) -> int:
    """Succeeds if there is a pass to tell of, even one that failed."""
    log = _load(options.paths).complete()
    if not log.passes:
        raise InputError(f"{options.paths[0]}: no `IR Dump` of a pass is in it. Run with --mlir-print-ir-after-all")
    if options.diff is not None:
        if not 1 <= options.diff <= len(log.passes):
            raise InputError(f"there is no pass {options.diff}; the passes go from 1 to {len(log.passes)}")
        _print_diff(log.passes[options.diff - 1])
        return 0
    shown = [each for each in log.passes if not options.op or options.op in each.counts]
    shown = [each for each in shown if not options.changed or each.outcome is not Outcome.UNCHANGED]
    if options.format == "json":
        print_json(list(map(_record, shown)), indent=2)
    elif shown:
        _print_table(shown, options.op or "")
    else:
        print(printable(f"No pass changed the count of {options.op}" if options.op else "No pass changed anything"))
    return 0


def _load(paths: list[str]) -> Log:
    if len(paths) == 1 and not os.path.isdir(paths[0]):
        document = load(paths[0])
        if document.refusal and report_errors(document, paths[0]):
            raise InputError(f"{paths[0]}: it cannot be read as a log")
        return log_of(document)
    files = [file for path in map(Path, paths) for file in (dumps_under(path) if path.is_dir() else [path])]
    if not files:
        raise InputError(f"no dumps in {', '.join(paths)}. Run with --mlir-print-ir-tree-dir")
    return log_of_files([(path, load(str(path))) for path in files])


def _record(run: Pass) -> dict[str, object]:
    return run.record() | {"line": run.dump.chunk.start} | ({"file": str(run.dump.path)} if run.dump.path else {})


def _print_table(passes: list[Pass], op: str) -> None:
    has_files = passes[0].dump.path is not None
    rows = [("N", "File" if has_files else "Line", "Pass", "On", "What it did")]
    for each in passes:
        where = each.dump.path.name if each.dump.path else each.dump.chunk.start + 1
        rows.append((str(each.number), str(where), each.header.name, each.subject, each.summary(first=op)))
    widths = [max(len(cell) for cell in column if len(cell) <= _WIDEST) for column in zip(*rows, strict=True)]
    for number, where, name, subject, summary in rows:
        where = where.ljust(widths[1]) if has_files else where.rjust(widths[1])
        print(printable(f"{number:>{widths[0]}}  {where}  {name:{widths[2]}}  {subject:{widths[3]}}  {summary}"))


def _print_diff(run: Pass) -> None:
    if not (found := sides(run)):
        raise InputError(f"the log does not show {run.subject or 'the IR'} both before and after pass {run.number}")
    name = f"{run.header.name} on {run.subject}"
    lines = "\n".join(hunks(*found))
    print(printable(f"--- before {name}\n+++ after {name}\n{lines}" if lines else f"{name}: {run.summary()}"))
