"""A slice, or a variable's flow, as plain data to be drawn."""

from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from ..analyses.aliases import Aliases
from ..analyses.aliases.origins import Origins
from ..analyses.buffers import Buffers
from ..analyses.excerpts import shorten
from ..analyses.shapes import Shapes
from ..analyses.shapes.facts import type_facts
from ..analyses.slices import Item, Link, Slice, backward_slice, describe, flow_among, forward_slice, place_of
from ..definitions.memory import Memory
from ..ir.chunk import Chunk
from ..ir.flow import data_results
from ..ir.functions import enclosing_function, function_of, symbol_name
from ..ir.memory import is_resource, referred_memory
from ..ir.nodes import Op, Value
from ..ir.types import type_of
from ..syntax.buffer import Span

_LONGEST_LABEL = 100


class View(StrEnum):
    """What is drawn around the start: its slice in either direction or both, or its variable's flow."""

    BOTH = "both"
    BACKWARD = "backward"
    FORWARD = "forward"
    VARIABLE = "variable"


class Node(NamedTuple):
    """An op or a block argument."""

    span: Span
    name: str
    """What it defines, such as `%a`, `%a, %b` or `%a:29`; empty for an op without results."""
    op: str
    """The op's name, or `argument N`."""
    function: str
    role: str
    """`argument`, `op`, or for an access to a variable `read`, `write`, `free` or `use`."""
    is_start: bool
    is_cut: bool
    """More lies beyond it than the limit lets in."""


class Edge(NamedTuple):
    """A value on its way from one node to another, which are given by their places in `Graph.nodes`."""

    source: int
    target: int
    shape: str
    """Such as `f32[8]`. Where the source has several results, it starts with which one: `%a#3: f32[8]`."""
    is_resource: bool
    """It is a handle that passes, or the memory that a write leaves for a read."""


class Graph(NamedTuple):
    """All that the panel, or Graphviz, needs to draw."""

    title: str
    nodes: list[Node]
    """In the order of the text."""
    edges: list[Edge]


def is_handle(item: Item) -> bool:
    """Whether it refers to a variable or a buffer, whose flow can be drawn."""
    return isinstance(item, Value) and referred_memory(item) is not None


def origins_for(handle: Value, chunk: Chunk) -> Origins:
    """The analysis that follows a handle's kind of memory."""
    return chunk.solved(Buffers) if referred_memory(handle) is Memory.BUFFER else chunk.solved(Aliases)


def graph(chunk: Chunk, start: Item, view: View, limit: int) -> Graph:
    """`limit` counts the nodes in each direction. Only a handle has a variable's view."""
    name = _name(start) or describe(place_of(start))[1]
    roles: dict[Item, str] = {}
    if view is View.VARIABLE:
        assert isinstance(start, Value)
        roles.update(origins_for(start, chunk).accesses(start))
        noun = "buffer" if referred_memory(start) is Memory.BUFFER else "variable"
        title, found = f"The {noun} of {name}", _variable(chunk, start, 2 * limit)
    elif view is View.BACKWARD:
        title, found = f"What {name} depends on", backward_slice(chunk, start, limit)
    elif view is View.FORWARD:
        title, found = f"What depends on {name}", forward_slice(chunk, start, limit)
    else:
        title, found = f"Around {name}", backward_slice(chunk, start, limit) | forward_slice(chunk, start, limit)
    spans = {place: place.span for place in found.places}
    numbers = {place: number for number, place in enumerate(sorted(spans, key=spans.__getitem__))}
    nodes = [_node(place, spans[place], roles, place is place_of(start), found) for place in numbers]
    shapes = chunk.solved(Shapes)
    edges = [
        Edge(numbers[a], numbers[b], _label(a, value, shapes), is_handle(value) or isinstance(value, Op))
        for a, b, value in found.edges
    ]
    return Graph(title, nodes, sorted(set(edges)))


def _variable(chunk: Chunk, handle: Value, limit: int) -> Slice:
    """Its handles and accesses; then, while there is room, where each read goes and what each write stores."""
    aliases = origins_for(handle, chunk)
    accesses = list(dict.fromkeys(op for op, _ in aliases.accesses(handle)))
    found = flow_among(chunk, list(dict.fromkeys([handle, *aliases.handles_of(handle)])), accesses, limit)
    for op in [op for op in accesses if op in found.places]:
        links = [Link(operand, op) for operand in op.operands if operand and not is_handle(operand)]
        links += [Link(result, user) for result in op.results for user, _ in result.uses()]
        if not all(found.add(link, limit + 1) for link in links):
            found.cut.add(op)
    return found


def _node(place: Item, span: Span, roles: dict[Item, str], is_start: bool, found: Slice) -> Node:
    function = function_of(place) if isinstance(place, Value) else enclosing_function(place)
    role = roles.get(place, "argument" if isinstance(place, Value) else "op")
    name, op = _name(place), _shorten(describe(place)[1])
    return Node(span, name, op, _shorten(symbol_name(function)) if function else "", role, is_start, place in found.cut)


def _name(item: Item) -> str:
    """A value's name, or an op's results as they are written: `%a:2, %b`."""
    if isinstance(item, Value):
        return _shorten(_full_name(item))
    groups = Counter(result.name.partition("#")[0] for result in item.results if result.name)
    return _shorten(", ".join(name if size == 1 else f"{name}:{size}" for name, size in groups.items()))


def _full_name(value: Value) -> str:
    """The first result of `%a:2` is `%a#0` here, since `%a` would be taken for both."""
    following = value.op.results[value.index + 1 : value.index + 2] if value.op else ()
    return f"{value.name}#0" if any(each.name == f"{value.name}#1" for each in following) else value.name


def _label(source: Item, value: Item, shapes: Shapes) -> str:
    shape = _shape(value, shapes)
    if isinstance(value, Value) and value.op is source and value.op and len(data_results(value.op)) > 1:
        return ": ".join(filter(None, [_name(value), shape]))
    return shape


def _shape(value: Item, shapes: Shapes) -> str:
    """Such as `f32[batch[0], 8]`."""
    if not isinstance(value, Value):
        return ""
    type = type_of(value)
    if is_resource(type, value.owner.form.registry):
        return ""  # Its edge has a colour of its own.
    if not (said := type_facts(value)).is_shaped:
        return _shorten(type or "")
    shape = shapes.shape_text(value) or (
        "[*]" if said.fact.shape is None else f"[{', '.join('?' * len(said.fact.shape))}]"
    )
    return _shorten(str(said.element) + shape.removeprefix("[]"))


def _shorten(text: str) -> str:
    return shorten(text, _LONGEST_LABEL)
