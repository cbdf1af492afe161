"""Prints the editor's diagnostics. Exits with 1 if there is an error, and 2 if a file cannot be read."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from mlir_analysis import diagnostics, report
from mlir_analysis.facts import diagnostic_record
from mlir_analysis.ir.diagnostic import Severity

from . import excerpts, sarif
from .definitions import use_in_worker
from .files import InputError, expand, load, print_json

_WORTH_SHARING = 200_000
"""Below this many bytes, starting processes takes longer than checking."""


class Checked(NamedTuple):
    """One file's diagnostics in the format asked for, or why it could not be read."""

    entries: list[Any]
    counts: Counter[Severity]
    failure: str = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the paths, the format and what to leave out."""
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input")
    parser.add_argument("--format", choices=["text", "json", "sarif"], default="text")
    parser.add_argument(
        "--severity",
        choices=[severity.name.lower() for severity in Severity],
        default="hint",
        help="show nothing milder than this",
    )
    parser.add_argument("--max", type=_count, default=200, metavar="N", help="diagnostics a file shows besides errors")
    parser.add_argument("-j", "--jobs", type=_count, default=0, metavar="N", help="processes (default: one a core)")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def run(options: argparse.Namespace) -> int:
    """Checks the files side by side, and prints them in order."""
    paths = list(expand(options.paths))
    if not paths:
        raise InputError(f"no MLIR files in {', '.join(options.paths)}")
    check = partial(_check, form=options.format, mildest=Severity[options.severity.upper()], cap=options.max)
    entries, counts, failed = [], Counter[Severity](), False
    show_progress = len(paths) > 1 and sys.stderr.isatty()
    for done, checked in enumerate(_map(check, paths, options.jobs or os.cpu_count() or 1, options.definitions), 1):
        if show_progress:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        if checked.failure:
            failed = True
            print(f"mlir-lens: {checked.failure}", file=sys.stderr)
        counts += checked.counts
        if options.format == "text":
            print(*checked.entries, sep="", end="", flush=True)
        else:
            entries += checked.entries
        if show_progress and done < len(paths):
            print(f"{done} of {len(paths)} files", end="", file=sys.stderr, flush=True)
    if options.format == "text":
        print(_summary(counts, len(paths)))
    else:
        print_json(sarif.log(entries) if options.format == "sarif" else entries, indent=2)
    return 2 if failed else int(counts[Severity.ERROR] > 0)


def _map(check: Callable[[str], Checked], paths: list[str], jobs: int, definitions: list[str]) -> Iterator[Checked]:
    size = sum(os.path.getsize(path) for path in paths if os.path.isfile(path))
    if min(jobs, len(paths)) == 1 or "-" in paths or size < _WORTH_SHARING:
        yield from map(check, paths)
        return
    from concurrent.futures import ProcessPoolExecutor  # Slow to import.

    pool = ProcessPoolExecutor(min(jobs, len(paths)), initializer=use_in_worker, initargs=(definitions,))
    try:
        yield from pool.map(check, paths, chunksize=max(1, len(paths) // (32 * jobs)))
    finally:
        pool.shutdown(cancel_futures=True)


def _check(path: str, form: str, mildest: Severity, cap: int) -> Checked:
    try:
        document = load(path)
    except InputError as error:
        return Checked([], Counter(), str(error))
    # All are gathered, so that the totals and the number left out are of the severities asked for.
    wanted = [each for each in diagnostics(document) if each.severity <= mildest]
    found = report.capped(wanted, cap)
    entries: list[Any]
    if form == "text":
        entries = [excerpts.render(each, path, document.lines) for each in found]
    elif form == "json":
        entries = [{"file": path, **diagnostic_record(each), "end": each.span.end} for each in found]
    else:
        entries = [sarif.result(each, path) for each in found]
    return Checked(entries, Counter(each.severity for each in wanted))


def _summary(counts: Counter[Severity], files: int) -> str:
    def count(number: int, noun: str) -> str:
        return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"

    remarks = counts[Severity.INFORMATION] + counts[Severity.HINT]
    totals = (
        count(counts[Severity.ERROR], "error"),
        count(counts[Severity.WARNING], "warning"),
        count(remarks, "remark"),
    )
    return f"{', '.join(totals)} in {count(files, 'file')}"
