"""Prints one JSON object for each chunk: its values, with all that is known of them, and its diagnostics."""

import argparse

from mlir_analysis import api
from mlir_analysis.facts import Record, diagnostic_record, value_records
from mlir_analysis.ir.chunk import Chunk

from .files import expand, load, print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the paths."""
    parser.add_argument("paths", nargs="+", metavar="FILE", help="a file, a folder, or - for standard input")


def run(options: argparse.Namespace) -> int:
    """Succeeds whatever the files hold, since their errors are facts too."""
    for path in expand(options.paths):
        document = load(path)
        by_chunk: dict[Chunk | None, list[Record]] = {chunk: [] for chunk in document.chunks} or {None: []}
        for diagnostic in api.diagnostics(document):
            by_chunk[document.chunk_at(diagnostic.span.start[0])].append(diagnostic_record(diagnostic))
        for chunk, diagnostics in by_chunk.items():
            print_json({"file": path, "values": value_records(chunk) if chunk else [], "diagnostics": diagnostics})
    return 0
