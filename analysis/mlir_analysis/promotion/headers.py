"""Gives a function or a block other arguments and results, and keeps a function's attributes true."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..analyses.aliases import Variable
from ..ir.nodes import Label, Op, Region
from ..lexical import group_end, quote, unquote
from ..syntax.buffer import Span, TextEdit
from ..syntax.form import dictionary_entries
from ..syntax.type_clause import skip_blanks, type_end
from .lists import Attributes, Lists, result_list, retyped, with_attributes
from .operations import Types, shape_attribute, symbol_text
from .steps import Layout, Render


class Signature(NamedTuple):
    """A function's new arguments and results, and how to write those that carry variables."""

    inputs: Layout
    outputs: Layout
    names: Mapping[Variable, str]
    """Of the arguments that are new."""
    types: Types
    argument_attributes: Callable[[Variable, bool], Attributes]
    """Given the variable, and whether this is the first argument to carry it."""
    result_attributes: Callable[[Variable], Attributes]
    label: Callable[[Variable], str]
    """For `tf.entry_function`."""


def rearrange_label(
    region: Region, layout: Layout, names: Mapping[Variable, str], types: Types, edits: list[TextEdit]
) -> None:
    """Applies a layout to the arguments of a region's first block."""

    def render(variable: Variable, old: str) -> str:
        return retyped(old, str(types[variable]), {}) if old else f"{names[variable]}: {types[variable]}"

    label = region.items[0]
    if not layout.changes:
        return
    if isinstance(label, Label) and "(" in label.form.mask:
        lists = Lists(label, edits)
        lists.rearrange(*lists.inside(label.form.mask.index("(")), layout, render)
    elif isinstance(label, Label):
        Lists(label, edits).put(label.form.name_end, label.form.name_end, f"({', '.join(layout.apply([], render))})")
    else:
        text = f"\n{' ' * max(0, region.indent)}^entry({', '.join(layout.apply([], render))}):"
        edits.append(TextEdit(Span(region.open_at, region.open_at), text))


def rearrange_function(function: Op, signature: Signature, edits: list[TextEdit]) -> None:
    """Raises `MalformedError` where the header does not match the body."""
    lists, types, seen = Lists(function, edits), signature.types, set[Variable]()

    def argument_attributes(variable: Variable) -> Attributes:
        is_first = variable not in seen
        seen.add(variable)
        return signature.argument_attributes(variable, is_first)

    if function.form.generic:
        _rearrange_generic(lists, signature, argument_attributes)
        rearrange_label(function.regions[0], signature.inputs, signature.names, types, edits)
    else:
        _rearrange_custom(lists, signature, argument_attributes)
        if not function.regions[0].parameters and function.regions[0].arguments:
            rearrange_label(function.regions[0], signature.inputs, signature.names, types, edits)
    lists.rearrange_attribute("tf._input_shapes", signature.inputs, shape_attribute(lists, "tf._input_shapes", types))
    if (text := function.form.attribute_text("tf.entry_function") or "").startswith("{"):
        lists.set_attribute("tf.entry_function", _entry_function(text, signature))


def _rearrange_custom(lists: Lists, signature: Signature, attributes: Callable[[Variable], Attributes]) -> None:
    form, types = lists.form, signature.types
    assert form.symbol and isinstance(lists.statement, Op)
    # The names may stand in the first block's label instead.
    is_named = bool(form.parameters) or not lists.statement.regions[0].arguments

    def argument(variable: Variable, old: str) -> str:
        new = f"{signature.names[variable]}: none" if not old and is_named else "none"
        return retyped(old or new, str(types[variable]), attributes(variable))

    def result(variable: Variable, old: str) -> str:
        return retyped(old or "none", str(types[variable]), signature.result_attributes(variable))

    start, close = lists.inside(form.mask.find("(", form.symbol.end))
    if signature.inputs.changes:
        lists.rearrange(start, close, signature.inputs, argument)
    arrow = skip_blanks(form.mask, close + 1)
    if signature.outputs.changes and form.mask.startswith("->", arrow):
        start = skip_blanks(form.mask, arrow + 2)
        end = group_end(form.mask, start) if form.mask[start] == "(" else type_end(form.mask, start)
        lists.rearrange_results(start, end, signature.outputs, result)
    elif signature.outputs.changes:
        lists.expect(not signature.outputs.size)
        lists.put(close + 1, close + 1, f" -> {result_list(signature.outputs.apply([], result))}")


def _rearrange_generic(lists: Lists, signature: Signature, attributes: Callable[[Variable], Attributes]) -> None:
    lists.expect("function_type" in lists.form.entries)
    entry = lists.form.entries["function_type"]
    lists.rearrange_type(entry.value, signature.inputs, signature.outputs, lambda each, _: str(signature.types[each]))
    sides = ("arg_attrs", signature.inputs, attributes), ("res_attrs", signature.outputs, signature.result_attributes)
    for name, layout, changes in sides:
        olds = lists.attribute_list(name)
        lists.expect(not olds or len(olds) == layout.size)
        texts = layout.apply(olds or ["{}"] * layout.size, _dictionary(changes))
        if olds is not None:
            lists.set_attribute(name, f"[{', '.join(texts)}]")
        elif set(texts) - {"{}"}:
            lists.put(entry.start, entry.start, f"{name} = [{', '.join(texts)}], ")


def _dictionary(changes: Callable[[Variable], Attributes]) -> Render:
    return lambda variable, old: with_attributes(old, changes(variable)) or "{}"


def _entry_function(text: str, signature: Signature) -> str:
    """Its `inputs` and `outputs` name the graph's nodes: one for each argument and result, where they are complete."""
    entries, changes = dictionary_entries(text, 1, len(text) - 1), Attributes()
    names = {
        key: [*filter(None, unquote(text[entry.value : entry.end]).split(","))]
        for key, entry in entries.items()
        if text.startswith('"', entry.value)
    }
    taken = {name.partition(":")[0] for each in names.values() for name in each}
    nodes: dict[Variable, str] = {}

    def node(variable: Variable, old: str) -> str:
        base = f"{nodes[variable]}_updated" if variable in nodes else signature.label(variable).replace(",", "_")
        name, count = old or base, 0
        while not old and name in taken:
            name = f"{base}_{(count := count + 1)}"
        taken.add(name)
        nodes.setdefault(variable, name.partition(":")[0])
        return name

    for key, layout in ("inputs", signature.inputs), ("outputs", signature.outputs):
        if key in names and len(names[key]) == layout.size and layout.changes:
            changes[key] = quote(",".join(layout.apply(names[key], node)))
    return with_attributes(text, changes) if changes else text


def rename_as_private(function: Op, name: str, edits: list[TextEdit]) -> None:
    """Gives a copy of a function its own name, and hides it from outside the module."""
    lists, form = Lists(function, edits), function.form
    assert form.symbol
    if has_entry := "sym_visibility" in form.entries:
        lists.set_attribute("sym_visibility", '"private"')
    if form.generic:
        visibility = "" if has_entry else ', sym_visibility = "private"'
        lists.put(form.symbol.start, form.symbol.end, quote(name) + visibility)
    else:
        visibility = "" if has_entry else " private"
        lists.put(form.name_end, form.symbol.end, f"{visibility} {symbol_text(name)}")
