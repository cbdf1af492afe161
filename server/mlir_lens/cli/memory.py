"""Prints each function's peak of live bytes, where it is reached, and the buffers that make it up."""

import argparse
from collections.abc import Iterable, Iterator

from mlir_analysis.analyses.buffers import Buffers
from mlir_analysis.analyses.buffers.origins import allocating_functions
from mlir_analysis.analyses.buffers.parts import size_of
from mlir_analysis.analyses.buffers.peak import Peak, Peaks
from mlir_analysis.analyses.excerpts import shorten
from mlir_analysis.analyses.shapes.what_if import Size
from mlir_analysis.incremental.tasks import finish
from mlir_analysis.ir.diagnostic import Severity
from mlir_analysis.ir.functions import function_of, symbol_name
from mlir_analysis.ir.nodes import Op, Value
from mlir_analysis.ir.types import type_of

from . import excerpts, shapes
from .files import load

_MOST_NAMED = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options, which are those of `shapes`."""
    shapes.add_arguments(parser)


def run(options: argparse.Namespace) -> int:
    """Prints a table for each function that allocates. The exit status is 1 on an error or a mismatch."""
    document = load(options.path)
    has_errors = excerpts.report_errors(document, options.path)
    if document.refusal:
        return 1
    sizes, mismatches = shapes.bound_sizes(document, options)
    largest, tables = _largest(sizes), []

    def size(value: Value) -> int | None:
        own = size_of(value)
        return largest[value].bytes if own is None and value in largest else own

    for chunk in document.chunks:
        peaks = Peaks(chunk.solved(Buffers), size)
        for function in allocating_functions(chunk):
            given = [size(each) for each in function.regions[0].arguments if each in peaks.buffers.handles]
            tables.append("\n".join(_table(function, finish(peaks.of(function)), given, largest)))
    text = "\n\n".join(tables) or "No function allocates a buffer. For tensors, see `mlir-lens shapes`."
    print("".join(char if char.isprintable() or char == "\n" else "?" for char in text))
    return int(has_errors or any(each.severity <= Severity.WARNING for each in mismatches))


def _largest(sizes: Iterable[Size]) -> dict[Value, Size]:
    """A callee's value has a size for each call. One that is not known may be the largest."""
    return {each.value: each for each in sorted(sizes, key=lambda each: (each.bytes is None, each.bytes or 0))}


def _table(function: Op, peak: Peak, given: list[int | None], sizes: dict[Value, Size]) -> Iterator[str]:
    least = "at least " if peak.unsized or peak.growing else ""
    where = f" at line {peak.at.line + 1} ({peak.at.name})" if peak.at else ""
    yield f"@{symbol_name(function)}: peak of {least}{peak.bytes:,} bytes{where}"
    rows = [("BYTES", "LINE", "VALUE", "KIND", "SHAPE")]
    for origin, value, bytes in peak.buffers:
        shape = sizes[value].shape if value in sizes else shorten(type_of(value) or "", 60)
        count = "?" if bytes is None else f"{bytes:,}"
        rows.append((count, str(value.owner.line + 1), _name(value, function), origin.family.noun.split()[0], shape))
    widths = [min(60, max(len(row[column]) for row in rows)) for column in range(4)]
    for count, line, name, kind, shape in rows if peak.buffers else ():
        yield f"  {count:>{widths[0]}}  {line:>{widths[1]}}  {name:{widths[2]}}  {kind:{widths[3]}}  {shape}"
    if peak.ends_at_last_use:
        yield "  It frees nothing, so each heap buffer is counted up to its last use."
    if peak.unsized:
        yield f"  Not counted, as their sizes are not known: {_names(peak.unsized, function)}. Try --bind."
    if peak.growing:
        yield f"  Counted twice, though a loop adds one in each round: {_names(peak.growing, function)}."
    if known := [each for each in given if each is not None]:
        yield f"  Its arguments hold {'at least ' if None in given else ''}{sum(known):,} bytes more."


def _name(value: Value, seen_from: Op) -> str:
    function = function_of(value)
    return f"@{symbol_name(function)}:{value.name}" if function and function is not seen_from else value.name


def _names(values: tuple[Value, ...], function: Op) -> str:
    more = f" and {len(values) - _MOST_NAMED:,} more" if len(values) > _MOST_NAMED else ""
    return ", ".join(_name(each, function) for each in values[:_MOST_NAMED]) + more
