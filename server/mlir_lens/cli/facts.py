"""Prints one JSON object for each chunk: its values, with all that is known of them, and its diagnostics."""

import argparse

from mlir_analysis import report
from mlir_analysis.facts import diagnostic_record, value_records

from .files import expand, load, print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the paths."""
    parser.add_argument("paths", nargs="+", metavar="FILE", help="a file, a folder, or - for standard input")


def run(options: argparse.Namespace) -> int:
    """Succeeds whatever the files hold, since their errors are facts too."""
    for path in expand(options.paths):
        document = load(path)
        if document.refusal:
            print_json({"file": path, "values": [], "diagnostics": [diagnostic_record(document.refusal)]})
        for chunk, found in report.by_chunk(document):
            print_json(
                {"file": path, "values": value_records(chunk), "diagnostics": list(map(diagnostic_record, found))}
            )
    return 0
