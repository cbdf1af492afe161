"""Gives a call, a region op or a terminator other operands and results, and keeps its attributes true."""

import re
from collections.abc import Mapping

from ..analyses.aliases import Variable
from ..ir import flow, symbols
from ..ir.functions import is_function
from ..ir.nodes import Op
from ..lexical import IDENTIFIER, quote
from ..syntax.buffer import TextEdit
from .lists import Lists, result_list
from .steps import Layout, Render
from .tensor_types import TensorType

Types = Mapping[Variable, TensorType]
_Written = Mapping[Variable, object]
"""Types that need only be written out."""

UNCHANGED = Layout((), 0)
SHAPE_INVARIANT = "shape_invariant"
"""Without this attribute, TensorFlow takes each value of a loop to keep the shape that it came in with."""

_OLD_DTYPES = {"f16": "HALF", "bf16": "BFLOAT16", "f32": "FLOAT", "f64": "DOUBLE", "i1": "BOOL"} | {
    "complex<f32>": "COMPLEX64",
    "complex<f64>": "COMPLEX128",
}


def symbol_text(name: str) -> str:
    """`@name`, in quotes if it needs them."""
    return f"@{name}" if re.fullmatch(IDENTIFIER, name) else f"@{quote(name)}"


def shape_attribute(lists: Lists, name: str, types: Types) -> Render:
    """Writes shapes as that attribute does, which has changed twice since 2020."""
    text = lists.form.attribute_text(name) or ""
    prefix = "#tf.shape" if "#tf.shape" in text else "#tf_type.shape"

    def render(variable: Variable, old: str) -> str:
        shape = types[variable].shape
        if "tfshape$" in text:
            sizes = " ".join(f"dim {{ size: {size.replace('?', '-1')} }}" for size in shape or ())
            return quote(f"tfshape${'unknown_rank: true' if shape is None else sizes}")
        return f"{prefix}<{'*' if shape is None else 'x'.join(shape)}>"

    return render


def _dtype_attribute(lists: Lists, name: str, types: Types) -> Render:
    is_old = "tfdtype$" in (lists.form.attribute_text(name) or "")

    def render(variable: Variable, old: str) -> str:
        dtype = types[variable].dtype
        word = _OLD_DTYPES.get(dtype) or re.sub(r"^(u?)i(?=\d)", r"\1int", dtype.rpartition(".")[2]).upper()
        return f'"tfdtype$DT_{word}"' if is_old else dtype

    return render


def rearrange_op(
    op: Op, inputs: Layout, outputs: Layout, values: Mapping[Variable, str], types: Types, edits: list[TextEdit]
) -> None:
    """All but the names of its results."""
    lists, form, how = Lists(op, edits), op.form, flow.flow_of(op)
    first = how.first_operand or 0 if how else 0
    if inputs.changes:
        opening = form.mask.find("(", form.name_end)
        lists.rearrange(*lists.inside(opening), inputs, lambda variable, _: values[variable], first)
    if form.generic or not op.regions:
        _rearrange_type(lists, op, inputs, outputs, types, first)
    for name, layout in ("T", inputs), ("Tin", inputs), ("Tout", outputs):
        lists.rearrange_attribute(name, layout, _dtype_attribute(lists, name, types))
    for name in "output_shapes", "_output_shapes":
        lists.rearrange_attribute(name, outputs, shape_attribute(lists, name, types))
    for name, layout in ("arg_attrs", inputs), ("res_attrs", outputs):
        lists.rearrange_attribute(name, layout, lambda variable, _: "{}")
    if (listed := lists.attribute_list(name := "_read_only_resource_inputs")) and inputs.changes:
        ports = inputs.within(first, len(flow.data_operands(op))).ports
        moved = {str(old): str(new) for new, (old, variable) in enumerate(ports) if not variable}
        numbers = (each.partition(":")[0].strip() for each in listed)
        lists.set_attribute(name, f"[{', '.join(moved[each] for each in numbers if each in moved)}]")
    if isinstance(count := form.attribute(name := "_num_original_outputs"), int) and count >= 0:
        original = sum(count >= outputs.size or (old is not None and old < count) for old, _ in outputs.ports)
        lists.set_attribute(name, f"{original} : i64")


def let_shapes_change(loop: Op, edits: list[TextEdit]) -> None:
    """Marks a loop whose values may change shape from one round to the next."""
    lists, entries = Lists(loop, edits), loop.form.entries
    if SHAPE_INVARIANT in entries:
        return
    # Right after `is_stateless`, it is among the op's properties if they are written apart.
    if entry := entries.get("is_stateless"):
        lists.put(entry.end, entry.end, f", {SHAPE_INVARIANT}")
    elif entry := next(iter(entries.values()), None):
        lists.put(entry.start, entry.start, f"{SHAPE_INVARIANT}, ")
    else:
        before = loop.form.mask[: loop.form.mask.rindex(":", 0, lists.type_start())].rstrip()
        before_dictionary = before[: before.rindex("{")].rstrip() if before.endswith("}") else before
        lists.put(len(before_dictionary), len(before), f" {{{SHAPE_INVARIANT}}}")


def _rearrange_type(lists: Lists, op: Op, inputs: Layout, outputs: Layout, types: _Written, first: int) -> None:
    def render(variable: Variable, old: str) -> str:
        return str(types[variable])

    form, start = op.form, lists.type_start()
    if not form.text.startswith("!", start):
        lists.rearrange_type(start, inputs, outputs, render, first)
        return
    # An alias stands for the whole function type.
    given = [str(each) for each in form.operand_types[: len(flow.data_operands(op))]]
    results = [str(each) for each in form.result_types[: len(op.results) - bool(form.wrapper)]]
    given, results = (
        inputs.within(first, len(given)).apply(given, render),
        outputs.within(0, len(results)).apply(results, render),
    )
    lists.put(start, len(form.text), f"({', '.join(given)}) -> {result_list(results)}")


def rearrange_terminator(
    op: Op, layout: Layout, first: int, values: Mapping[Variable, str], types: _Written, edits: list[TextEdit]
) -> None:
    """Applies a layout to a terminator's operands, from number `first` on."""
    if not layout.changes:
        return
    lists, form = Lists(op, edits), op.form
    if form.generic:
        opening = form.mask.find("(", form.name_end)
        lists.rearrange(*lists.inside(opening), layout, lambda variable, _: values[variable], first)
        _rearrange_type(lists, op, layout, UNCHANGED, types, first)
        return
    names, written = (", ".join(str(table[each]) for each in layout.variables) for table in (values, types))
    if not op.operands:
        end = len(form.text) if op.parent.op and is_function(op.parent.op) else form.name_end
        lists.put(end, end, f" {names} : {written}")
        return
    start = lists.type_start()
    end = len(form.text[: form.mask.find("{", start)].rstrip()) if "{" in form.mask[start:] else len(form.text)
    if not layout.within(first, len(op.operands)).ports:
        lists.put(len(form.text[: form.name_offsets[0]].rstrip()), end, "")
        return
    lists.rearrange(
        form.name_offsets[0], form.name_offsets[-1] + 1, layout, lambda variable, _: values[variable], first
    )
    lists.rearrange(start, end, layout, lambda variable, _: str(types[variable]), first)


def retarget(op: Op, names: Mapping[Op, str], edits: list[TextEdit]) -> None:
    """Points an op's mentions of some functions at others."""
    for reference in op.form.references:
        function, last = symbols.resolve(reference, op), reference[-1]
        if function and names.get(function, last.name) != last.name:
            Lists(op, edits).put(last.start, last.end, symbol_text(names[function]))
