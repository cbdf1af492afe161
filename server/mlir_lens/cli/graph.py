"""Prints the slice around a value, or its variable's flow through the module, as Graphviz DOT."""

import argparse
from collections import defaultdict
from collections.abc import Iterator

from mlir_analysis import Document
from mlir_analysis.analyses.slices import Item, item_at
from mlir_analysis.ide.graph import Graph, Node, View, graph, is_handle
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.functions import function_of, symbol_name
from mlir_analysis.ir.nodes import Formed

from . import excerpts
from .files import InputError, load

_COLOURS = {"read": "darkgreen", "write": "darkorange3"}
_MOST_CHOICES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the file, the value to start from, and the view."""
    parser.add_argument("path", metavar="FILE", help="a file, or - for standard input")
    parser.add_argument("start", metavar="VALUE", help="%%name, @function:%%name, LINE or LINE:COLUMN, counted from 1")
    parser.add_argument(
        "--view",
        choices=[view.value for view in View],
        default="both",
        help="backward: what the value depends on; forward: what depends on it; variable: a resource's handles "
        "and accesses (default: both directions)",
    )
    parser.add_argument("--max", type=int, default=100, metavar="N", help="nodes in each direction (default: 100)")


def run(options: argparse.Namespace) -> int:
    """Draws what can be read of a file, and fails if it has errors."""
    if options.max < 1:
        raise InputError("--max must be 1 or more")
    document, view = load(options.path), View(options.view)
    has_errors = excerpts.report_errors(document, options.path)
    if document.refusal:
        return 1
    find = _at_position if options.start[:1].isdecimal() else _by_name
    chunk, start = find(document, options.start)
    if view is View.VARIABLE and not is_handle(start):
        raise InputError(f"{options.start} is not a resource handle, so it has no variable")
    print(*_dot(graph(chunk, start, view, options.max)), sep="\n")
    return int(has_errors)


def _at_position(document: Document, written: str) -> tuple[Chunk, Item]:
    line, _, column = written.partition(":")
    if not (line + column).isdecimal() or len(written) > 20:
        raise InputError(f"{written!r} is not LINE or LINE:COLUMN")
    position = int(line) - 1, int(column or 1) - 1
    chunk = document.chunk_at(position[0]) if position[0] < len(document.lines) else None
    if not chunk or not (item := item_at(chunk, document.buffer.clamp(position))):
        raise InputError(f"no value or op stands at {written}")
    return chunk, item


def _by_name(document: Document, written: str) -> tuple[Chunk, Item]:
    function, _, name = written.rpartition(":")
    name, function = "%" + name.removeprefix("%"), function.removeprefix("@")
    found = {
        value.span.start: (chunk, value)
        for chunk in document.chunks
        for statement in chunk.body.walk()
        if isinstance(statement, Formed)
        for value in statement.defined
        if name in (value.name, f"{value.name}#0")
        if not function or ((owner := function_of(value)) and symbol_name(owner) == function)
    }
    if not found:
        raise InputError(f"no value is called {written}")
    if len(found) > 1:
        places = ", ".join(f"{line + 1}:{column + 1}" for line, column in list(found)[:_MOST_CHOICES])
        raise InputError(f"{len(found):,} values are called {written}; give a position, such as {places}")
    return found.popitem()[1]


def _dot(graph: Graph) -> Iterator[str]:
    yield "digraph {"
    yield f"  label={_quote(graph.title)}; labelloc=t;"
    yield "  node [shape=box, fontname=monospace]; edge [fontname=monospace, fontsize=10];"
    by_function: dict[str, list[str]] = defaultdict(list)
    for number, node in enumerate(graph.nodes):
        by_function[node.function].append(f"n{number} [{_node_attributes(node)}];")
    for number, (function, lines) in enumerate(by_function.items()):
        if function and len(by_function) > 1:
            yield f"  subgraph cluster{number} {{"
            yield from (f"    {line}" for line in (f"label={_quote('@' + function)};", *lines))
            yield "  }"
        else:
            yield from (f"  {line}" for line in lines)
    for edge in graph.edges:
        colour = ", color=purple" if edge.is_resource else ""
        yield f"  n{edge.source} -> n{edge.target} [label={_quote(edge.shape)}{colour}];"
    yield "}"


def _node_attributes(node: Node) -> str:
    label = _quote(f"{node.name} {node.op}".strip(), f"line {node.span.start[0] + 1}")
    styles = [("rounded", node.role == "argument"), ("bold", node.is_start), ("dashed", node.is_cut)]
    style = ",".join(name for name, applies in styles if applies)
    attributes = {"label": label, "style": style and _quote(style), "color": _COLOURS.get(node.role)}
    return ", ".join(f"{name}={value}" for name, value in attributes.items() if value)


def _quote(*lines: str) -> str:
    # Graphviz reads entities such as `&lt;` in plain strings too.
    escaped = (" ".join(line.split()).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
