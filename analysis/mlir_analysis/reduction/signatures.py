"""Changes a function's arguments and results, in its custom or its generic form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from ..extraction.known_ops import function_kind
from ..extraction.values import result_list, return_text, written_type
from ..ir.chunk import Chunk
from ..ir.cursor import source_of
from ..ir.functions import body_of, exits, is_function
from ..ir.nodes import Formed, Label, Op, Token, Value
from ..lexical import group_end, mask, split_list
from ..syntax.buffer import Span, TextEdit
from ..syntax.form import AttributeSpan
from ..syntax.type_clause import skip_blanks, type_end

Item = TypeVar("Item")


def listed(text: str) -> list[str]:
    """The elements of `(a, b)` or `[a, b]`, or the one that has no brackets around it."""
    inner = text[1:-1] if text.startswith(("(", "[")) else text
    return [inner[start:end].strip() for start, end in split_list(mask(inner), 0, len(inner))]


def function_type_end(masked: str, start: int) -> tuple[int, int, int] | None:
    """For `(...) -> results` at an offset: where the inputs end, and where the results start and end."""
    if not masked.startswith("(", start) or (close := group_end(masked, start)) < 0:
        return None
    arrow = skip_blanks(masked, close)
    if not masked.startswith("->", arrow):
        return close, close, close
    first = skip_blanks(masked, arrow + 2)
    end = group_end(masked, first) if masked.startswith("(", first) else type_end(masked, first)
    return (close, first, end) if end > 0 else None


@dataclass
class Signature:
    """A function's signature as it is written, and the changes that are wanted. Get one from `signature_of`."""

    function: Op
    at: Token
    """From the `(` of the inputs to the end of the results."""
    inputs: list[str]
    """Names, types and attributes in the custom form; types alone in the generic one."""
    results: list[str]
    returns: list[Op]
    dropped_arguments: set[int] = field(default_factory=set)
    dropped_results: set[int] = field(default_factory=set)
    new_arguments: list[tuple[str, str]] = field(default_factory=list)
    """Each name and type."""
    new_results: list[tuple[str, str]] = field(default_factory=list)

    @property
    def has_room_for_a_result(self) -> bool:
        """Whether one more value may be returned. With several returns, it would have to reach them all."""
        most = function_kind(self.function).most_results
        count = len(self.results) - len(self.dropped_results) + len(self.new_results)
        return len(self.returns) == 1 and (most is None or count < most)

    @property
    def changes_returns(self) -> bool:
        """Whether `edits` writes the returns anew, so that no other edit may touch them."""
        return bool(self.dropped_results or self.new_results)

    def edits(self, names: dict[Value, str], chunk: Chunk) -> Iterator[TextEdit]:
        """`names` are those of the values that are being renamed."""
        if not (self.changes_returns or self.dropped_arguments or self.new_arguments):
            return
        typed = [f"{name}: {type}{function_kind(self.function).argument_suffix}" for name, type in self.new_arguments]
        results = without(self.results, self.dropped_results) + [type for _, type in self.new_results]
        inputs = without(self.inputs, self.dropped_arguments)
        if self.function.form.generic:
            inputs += [type for _, type in self.new_arguments]
            yield TextEdit(self.at.span, f"({', '.join(inputs)}) -> {result_list(results)}")
            yield from self._attribute_lists()
            yield from self._entry_label(typed)
        else:
            arrow = f" -> {result_list(results)}" if results else ""
            yield TextEdit(self.at.span, f"({', '.join(inputs + typed)}){arrow}")
        for op in self.returns if self.changes_returns else ():
            kept = without(list(zip(op.operands, op.form.operand_types, strict=True)), self.dropped_results)
            pairs = [
                (names.get(value, value.name), written_type(value, chunk) or type or "")
                for value, type in kept
                if value
            ]
            yield TextEdit(op.extent, _return_like(op, pairs + self.new_results))

    def _attribute_lists(self) -> Iterator[TextEdit]:
        form = self.function.form
        for key, dropped, added in [
            ("arg_attrs", self.dropped_arguments, self.new_arguments),
            ("res_attrs", self.dropped_results, self.new_results),
        ]:
            if entry := form.entries.get(key):
                lists = without(listed(form.text[entry.value : entry.end]), dropped) + ["{}"] * len(added)
                yield TextEdit(Token(self.function, entry.value, entry.end).span, f"[{', '.join(lists)}]")

    def _entry_label(self, new: list[str]) -> Iterator[TextEdit]:
        body = body_of(self.function)
        if body and isinstance(label := body.items[0], Label):
            yield label_edit(label, self.dropped_arguments, new)
        elif body and new:
            start = body.items[0].position
            yield TextEdit(Span(start, start), f"^entry({', '.join(new)}):\n{' ' * start[1]}")


def signature_of(function: Op) -> Signature | None:
    """None for an op that is no function, or whose signature is in a syntax of its own."""
    form = function.form
    if not is_function(function) or not form.symbol or form.fault:
        return None
    if form.generic:
        entry = form.entries.get("function_type") or AttributeSpan(0, 0, 0)
        start, masked = entry.value, " " * entry.value + mask(form.text[entry.value : entry.end])
    else:
        start, masked = skip_blanks(form.mask, form.symbol.end), form.mask
    if not (ends := function_type_end(masked, start)):
        return None
    inputs, results = listed(source_of(function, start, ends[0])), listed(form.text[ends[1] : ends[2]])
    body = body_of(function)
    returns = [op for op in exits(body) if len(op.operands) == len(results) and not op.regions] if body else []
    if body and (len(body.arguments) != len(inputs) or len(returns) < len(exits(body))):
        return None
    if body and not form.generic and isinstance(body.items[0], Label) and inputs:
        return None
    return Signature(function, Token(function, start, ends[2]), inputs, results, returns)


def label_edit(label: Formed, dropped: set[int], new: Sequence[str] = ()) -> TextEdit:
    """Drops some of a block's arguments, and adds others, each given as `%name: type`."""
    old = listed(source_of(label, label.form.name_end, len(label.form.text) - 1).strip())
    arguments = [*without(old, dropped), *new]
    return TextEdit(label.extent, f"{label.name}({', '.join(arguments)}):" if arguments else f"{label.name}:")


def without(items: Sequence[Item], numbers: set[int]) -> list[Item]:
    """A list less the items with these numbers."""
    return [item for number, item in enumerate(items) if number not in numbers]


def _return_like(op: Op, values: list[tuple[str, str]]) -> str:
    names, types = [name for name, _ in values], [type for _, type in values]
    written = op.form.text[op.form.name_start : op.form.name_end]
    if op.form.generic:
        return f"{written}({', '.join(names)}) : ({', '.join(types)}) -> ()"
    kind = function_kind(op.parent.op or op)
    if kind.value_terminator:
        written = kind.value_terminator if values else kind.terminator
    return return_text(written, names, types)
