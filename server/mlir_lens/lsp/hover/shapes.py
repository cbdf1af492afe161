"""Hover on a value: its shape and contents, and where each symbol in them comes from."""

from mlir_analysis.analyses.shapes import Shapes
from mlir_analysis.analyses.shapes.empty_inputs import divisors
from mlir_analysis.analyses.shapes.expressions import Symbol
from mlir_analysis.analyses.shapes.facts import type_facts
from mlir_analysis.analyses.shapes.naming import Naming, Variable
from mlir_analysis.analyses.shapes.rules.lists import tensor_list
from mlir_analysis.analyses.shapes.semantics import semantics_of
from mlir_analysis.analyses.shapes.sharding import sharding_of
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.functions import function_of, symbol_name
from mlir_analysis.ir.memory import is_resource_value
from mlir_analysis.ir.nodes import Value, position_of

from .. import markdown
from ..open_file import OpenFile
from .links import statement_link

_MOST = 8
_LONGEST = 600


def paragraphs(value: Value, chunk: Chunk, file: OpenFile) -> list[str]:
    """The Markdown to add to a value's hover. It says less while the shapes are still being worked out."""
    return [*_shape(value, chunk, file), *_sharding(value, chunk)]


def _sharding(value: Value, chunk: Chunk) -> list[str]:
    if not (sharding := sharding_of(value)):
        return []
    splits = [
        f"dimension {number} along " + " and ".join(f"{markdown.code(name)} ({size})" for name, size in axes)
        for number, axes in enumerate(sharding.axes)
        if axes
    ]
    mesh = f" on {markdown.code('@' + sharding.mesh)}" if sharding.mesh else ""
    further = ", and may be split further" if sharding.is_open else ""
    found = [f"**Sharding**{mesh}: {', '.join(splits) or 'replicated'}{further}"]
    shapes = chunk.ready(Shapes)
    if shapes and (local := sharding.on_each_device(shapes.fact(value).shape or ())):
        found.append(f"**On each device** {markdown.code(shapes.naming.list_text(local), _LONGEST)}")
    return found


def _shape(value: Value, chunk: Chunk, file: OpenFile) -> list[str]:
    type = type_facts(value)
    if type.is_closed or type.hides_rank or is_resource_value(value) or not (shapes := chunk.ready(Shapes)):
        return []
    fact, naming = shapes.fact(value), shapes.naming
    if fact.shape is None:
        source, is_first = shapes.rank_lost_at(value)
        reason = _lost(source, value, file) if is_first else f"lost before {_link(source, value, file)}"
        return [f"**Rank** {reason}"] if type.is_shaped else []
    found, shown = [], list(fact.shape)
    if type.is_shaped and fact.shape != type.fact.shape:
        found.append(f"**Shape** {markdown.code(naming.list_text(fact.shape), _LONGEST)}")
    if text := shapes.contents_text(value):
        found.append(f"**Contents** {markdown.code(text, _LONGEST)}")
        shown += fact.contents or ()
    if fact.parts and type.is_shaped:
        items = tensor_list(fact)
        element = items.element().shape
        each = "" if element is None else f" of shape {markdown.code(naming.list_text(element), _LONGEST)}"
        found.append(f"**List** of {markdown.code(naming.text(items.length))} tensors{each}")
        shown += [items.length, *(element or ())]
    origins: dict[str, list[str]] = {}
    for symbol in naming.symbols(shown):
        origins.setdefault(_origin(symbol, value, naming, file), []).append(markdown.code(naming.symbol_text(symbol)))
    lines = [f"- {markdown.listing(names[:_MOST], len(names))}: {origin}" for origin, names in origins.items()]
    if len(lines) > _MOST:
        lines[_MOST:] = [f"- and {len(lines) - _MOST} more"]
    forcings = shapes.forcings_behind(value)
    lines += [
        f"- {markdown.code(naming.forcing_text(each), _LONGEST)}: "
        f"{'stated' if each.is_stated else 'demanded'} by {statement_link(each.op, file)}"
        for each in sorted(forcings, key=lambda each: (each.severity is None, each.is_stated))[:_MOST]
    ]
    lines += _empty_cases(value, shapes, file)
    return [*found, "\n".join(lines)] if lines else found


def _empty_cases(value: Value, shapes: Shapes, file: OpenFile) -> list[str]:
    """A line for the first op on the way to a value that gives another size when an input is empty."""
    if not (sizes := dict(divisors(shapes))):
        return []
    ops = sizes.keys() & {source.op for source in shapes.sources(value)}
    return [
        f"- Unless {markdown.code(shapes.naming.text(sizes[op]), _LONGEST)} is 0: "
        f"{statement_link(op, file)} then gives its -1 another size"
        for op in sorted(filter(None, ops), key=position_of)[:1]
    ]


def _origin(symbol: Symbol, asked: Value, naming: Naming, file: OpenFile) -> str:
    link, part = _link(symbol.value, asked, file), "contents" if symbol.is_element else "shape"
    if isinstance(symbol, Variable):
        return f"{markdown.code(naming.plain_text(symbol.meaning))}, from argument {link}"
    if symbol.depth:
        is_argument = not symbol.value.op and symbol.value.region.op is function_of(symbol.value)
        reason = "on which its callers do not agree" if is_argument else _lost(symbol.value, asked, file)
        return f"from the {part} of {link}, {reason}"
    is_renamed = (plain := naming.plain_text(symbol)) != naming.symbol_text(symbol)
    return f"{markdown.code(plain)}, from argument {link}" if is_renamed else f"from the {part} of argument {link}"


def _lost(value: Value, asked: Value, file: OpenFile) -> str:
    """Why nothing more is known of a value."""
    op = value.op or value.region.op
    if not op or (not value.op and op is function_of(value)):
        return f"not known for argument {_link(value, asked, file)}"
    link = statement_link(op, file)
    semantics = semantics_of(op)
    return f"lost at {link}" + ("" if semantics.rule or semantics.control else ", which has no shape rule")


def _link(value: Value, asked: Value, file: OpenFile) -> str:
    label, function = markdown.code(value.name), function_of(value)
    if function and function is not function_of(asked):
        label += f" of {markdown.code('@' + symbol_name(function))}"
    return markdown.link(label, file, value.span)
