"""Makes a valid file of some ops, or of all that a value depends on: one function, with what else it needs."""

import argparse
import re
import sys

from mlir_analysis import Span
from mlir_analysis.extraction import ExtractionError, extract, extract_slice

from . import excerpts
from .files import InputError, load
from .output import refuse_to_overwrite, write_file
from .places import VALUE_HELP, find_item

# `12` or `12-40`
_LINES = re.compile(r"([0-9]{1,12})(?:-([0-9]{1,12}))?")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the file, what to take from it, and where to write."""
    parser.add_argument("path", metavar="FILE", help="a file, or - for standard input")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--lines", type=_lines, metavar="FIRST[-LAST]", help="the ops on these lines, counted from 1")
    what.add_argument("--slice", metavar="VALUE", help=f"a value and all that it depends on: {VALUE_HELP}")
    parser.add_argument("-o", dest="output", default="-", metavar="OUT", help="where to write (default: print it)")


def _lines(text: str) -> range:
    match = _LINES.fullmatch(text)
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not like 12 or 12-40")
    return range(int(match[1]) - 1, int(match[2] or match[1]))


def run(options: argparse.Namespace) -> int:
    """Fails, and writes nothing, where no valid file can be made."""
    refuse_to_overwrite(options.path, options.output)
    document = load(options.path)
    if document.refusal:
        return int(excerpts.report_errors(document, options.path))
    try:
        if options.slice is not None:
            text = extract_slice(document, find_item(document, options.slice)[1])
        elif options.lines.start < len(document.lines):
            text = extract(document, Span((options.lines.start, 0), (options.lines.stop - 1, sys.maxsize)))
        else:
            raise InputError(f"{options.path} has no line {options.lines.start + 1}")
    except ExtractionError as error:
        excerpts.report([error.reason], options.path, document.lines)
        return 1
    if options.output == "-":
        sys.stdout.write(text)
    else:
        write_file(options.output, text)
    return 0
