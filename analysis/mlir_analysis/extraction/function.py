"""Writes the function that holds the extracted ops."""

from ..analyses.references import namesakes
from ..definitions.moving import FunctionKind
from ..ir.chunk import Chunk
from ..ir.nodes import Formed, Op, Value
from ..lexical import without_comments
from ..syntax.boundaries import indent_of
from ..syntax.buffer import Buffer, Span, TextEdit
from .selection import ExtractionError, Selection
from .values import FreshNames, group_names, inputs_of, rename_uses, result_list, return_text, with_nested, written_type

INDENT = "  "


def write_function(selection: Selection, name: str, kind: FunctionKind, chunk: Chunk, buffer: Buffer) -> list[str]:
    """The lines of a function whose arguments are the values that the ops take from outside. `name` has its `@`."""
    ops = selection.ops
    statements = [statement for op in ops for statement in with_nested(op)]
    selected = set(ops)
    outside = list(dict.fromkeys(value for op in ops for value in inputs_of(op) if value.op not in selected))
    fresh = FreshNames(statements)
    names = {value: fresh.argument(value) for value in outside}
    names |= _renamed_results(ops, fresh)
    arguments = [f"{names[value]}: {_type(value, chunk)}{kind.argument_suffix}" for value in outside]
    # A result that nothing used is returned only to keep its op alive, so it can do without.
    results = [value for value in selection.results if value.users or written_type(value, chunk)]
    results = results[-kind.most_results :] if kind.most_results else results
    types = [_type(value, chunk) for value in results]
    arrow = f" -> {result_list(types)}" if types else ""
    terminator = kind.value_terminator if results and kind.value_terminator else kind.terminator
    return [
        f"{kind.function} {name}({', '.join(arguments)}){arrow}{kind.suffix} {{",
        *(INDENT + line for op in ops for line in _moved(op, names, kind, chunk, buffer)),
        INDENT + return_text(terminator, [names.get(value, value.name) for value in results], types),
        "}",
    ]


def lines_of(span: Span, buffer: Buffer, edits: list[TextEdit] | None = None) -> list[str]:
    """The lines of a span, moved to the margin and without comments, which are mostly CHECK lines of another test."""
    margin = indent_of(buffer.lines[span.start[0]])
    first, *rest = without_comments(buffer.preview(edits or [], span)).split("\n")
    lines = [first, *(line[min(margin, indent_of(line)) :] for line in rest)]
    return [line.rstrip() for line in lines if line.strip()]


def _type(value: Value, chunk: Chunk) -> str:
    if (type := written_type(value, chunk)) is None:
        message = f"The type of `{value.name}` is not known. The generic form, `--mlir-print-op-generic`, would give it"
        raise ExtractionError(message, value)
    return type


def _renamed_results(ops: list[Op], fresh: FreshNames) -> dict[Value, str]:
    """Ops from several regions, or in a new order, may define a name that a later one defines again."""
    names: dict[Value, str] = {}
    later: set[str] = set()
    for op in reversed(ops):
        for value in op.results:
            if value.is_written and not value.member and value.name in later:
                names |= group_names(value, fresh.numbered("%"))
        later.update(value.name for each in with_nested(op) if isinstance(each, Formed) for value in each.defined)
    return names


def _moved(op: Op, names: dict[Value, str], kind: FunctionKind, chunk: Chunk, buffer: Buffer) -> list[str]:
    """An op's lines as they read in the new function."""
    form = op.form
    edits = [edit for each in with_nested(op) if isinstance(each, Op) for edit in rename_uses(each, names, chunk)]
    if form.wrapper:
        # Of `%a, %control = tf_executor.island wraps "tf.Abs"(...)`, the wrapped op is kept.
        results = [value for value in op.results[:-1] if not value.member]
        groups = [names.get(value, value.name) + _count(len(namesakes(value))) for value in results]
        start = op.span.start
        lines = lines_of(Span(start, op.end), buffer, [edit for edit in edits if edit.span.start > start])
        return [f"{', '.join(groups)} = {lines[0]}" if groups else lines[0], *lines[1:]]
    edits += [TextEdit(value.span, names[value]) for value in op.results if value in names and not value.member]
    # A name may go without its dialect only in a function of that dialect.
    written = form.text[form.name_start : form.name_end]
    if "." not in written and not form.generic and not op.name.startswith(kind.function.partition(".")[0] + "."):
        edits.append(TextEdit(op.span, op.name))
    return lines_of(op.extent, buffer, edits)


def _count(results: int) -> str:
    return f":{results}" if results > 1 else ""
