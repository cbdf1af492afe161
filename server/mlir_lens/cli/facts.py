"""Prints one JSON object for each chunk: its values, with all that is known of them, and its diagnostics."""

import argparse

from mlir_analysis import Document, api
from mlir_analysis.facts import Record, ValueFacts, diagnostic_record, value_records
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.syntax.separators import MARKER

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
        names = _names_by_test_case(document)
        for chunk, diagnostics in by_chunk.items():
            values = value_records(chunk) if chunk else []
            for value in values if names else ():
                value["name"] = names.get(_key(value), value["name"])
            print_json({"file": path, "values": values, "diagnostics": diagnostics})
    return 0


def _names_by_test_case(document: Document) -> dict[tuple[int, ...], str]:
    """Counters start again after each `// -----`, even one that no RUN line splits at. Empty if there is none such."""
    starts = {chunk.start for chunk in document.chunks}
    if all(row in starts for row, line in enumerate(document.lines) if line.startswith(MARKER)):
        return {}
    return {_key(value): value["name"] for value in api.values(api.parse(document.text, split=True))}


def _key(value: ValueFacts) -> tuple[int, ...]:
    return *value["at"], value.get("index", 0)
