"""Small edits to the lists in one statement's text: operands, types, arguments and attributes."""

from ..ir.cursor import source_of
from ..ir.nodes import Formed
from ..lexical import group_end, mask, split_list
from ..syntax.buffer import Span, TextEdit
from ..syntax.form import dictionary_entries
from ..syntax.type_clause import skip_blanks, type_end
from .graphs import is_token
from .obstacles import refusal
from .steps import Layout, Render

Attributes = dict[str, str | None]
"""Entries to set, by their text, and with None those to remove."""


class MalformedError(Exception):
    """A list is missing, or does not have the length that the ops around it call for."""

    def __init__(self, statement: Formed) -> None:
        message = f"the types written for {statement.name} do not match its operands, arguments or results"
        self.refusal = refusal("errors", message, statement)


def elements(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The offsets of the comma-separated elements between two offsets, without the blanks around them."""
    masked, found = mask(text[start:end]), []
    for first, last in split_list(masked, 0, len(masked)):
        found.append((start + skip_blanks(masked, first), start + first + len(masked[first:last].rstrip())))
    return found


def with_attributes(dictionary: str, changes: Attributes) -> str:
    """A `{...}`, or nothing, with some entries changed. Nothing if none is left."""
    entries = dictionary_entries(dictionary, 1, len(dictionary) - 1) if dictionary else {}
    texts = {name: dictionary[entry.start : entry.end] for name, entry in entries.items()}
    was_sorted = list(texts) == sorted(texts)
    texts |= {name: f"{name} = {text}" if text else "" for name, text in changes.items()}
    kept = [texts[name] for name in (sorted(texts) if was_sorted else texts) if texts[name]]
    return f"{{{', '.join(kept)}}}" if kept else ""


def retyped(element: str, type: str, changes: Attributes) -> str:
    """`%name: type {attributes} loc(...)`, where all but the type may be missing, with another type and attributes."""
    masked = mask(element)
    start = skip_blanks(masked, masked.index(":") + 1) if element.startswith("%") else 0
    end = max(start, type_end(masked, start))
    brace = skip_blanks(masked, end)
    close = group_end(masked, brace) if masked.startswith("{", brace) else end
    dictionary = with_attributes(element[brace:close], changes)
    return element[:start] + (f"{type} {dictionary}" if dictionary else type) + element[close:]


class Lists:
    """Edits the lists of one statement. Offsets count in the statement's `form.text`."""

    def __init__(self, statement: Formed, edits: list[TextEdit]) -> None:
        self.statement, self.form, self._edits = statement, statement.form, edits

    def put(self, start: int, end: int, text: str) -> None:
        """Replaces what lies between two offsets."""
        if start != end or text:
            self._edits.append(TextEdit(Span(self.statement.locate(start), self.statement.locate(end)), text))

    def inside(self, opening: int) -> tuple[int, int]:
        """What lies in the parentheses that open at an offset."""
        self.expect(opening >= 0 and self.form.text.startswith("(", opening))
        return opening + 1, group_end(self.form.text, opening) - 1

    def expect(self, holds: bool) -> None:
        """Raises `MalformedError` unless the text is as assumed."""
        if not holds:
            raise MalformedError(self.statement)

    def rearrange(self, start: int, end: int, layout: Layout, render: Render, first: int = 0) -> None:
        """Applies a layout to a list from its element `first` on. What stays is not touched."""
        spans = elements(self.form.text, start, end)
        self.expect(first + layout.size <= len(spans))
        layout = layout.within(first, len(spans))
        olds = [source_of(self.statement, *span) for span in spans]
        previous, inserted = -1, list[str]()
        for (old, _), text in zip(layout.ports, layout.apply(olds, render), strict=True):
            if old is None or old < previous:
                inserted.append(text)
                continue
            self.put(spans[previous + 1][0], spans[old][0], "".join(f"{each}, " for each in inserted))
            if text != olds[old]:
                self.put(*spans[old], text)
            previous, inserted = old, []
        if previous < 0:
            self.put(spans[0][0] if spans else start, spans[-1][1] if spans else start, ", ".join(inserted))
        else:
            self.put(spans[previous][1], spans[-1][1], "".join(f", {each}" for each in inserted))

    def rearrange_results(self, start: int, end: int, layout: Layout, render: Render) -> None:
        """The types after a `->`, which need parentheses unless there is just one."""
        is_list = self.form.text.startswith("(", start)
        spans = elements(self.form.text, start + is_list, end - is_list)
        olds = [source_of(self.statement, *span) for span in spans]
        self.expect(sum(not is_token(each, self.form) for each in olds) == layout.size)
        texts = layout.within(0, len(olds)).apply(olds, render)
        if is_list and (spans or len(texts) != 1):
            self.rearrange(start + 1, end - 1, layout, render)
        else:
            self.put(start, end, result_list(texts))

    def rearrange_type(self, start: int, inputs: Layout, outputs: Layout, render: Render, first: int = 0) -> None:
        """The function type that starts at an offset."""
        text = self.form.text
        opening, close = self.inside(start)
        arrow = skip_blanks(text, close + 1)
        self.expect(text.startswith("->", arrow))
        results = skip_blanks(text, arrow + 2)
        end = group_end(text, results) if text.startswith("(", results) else results + type_end(mask(text[results:]), 0)
        if inputs.changes:
            self.rearrange(opening, close, inputs, render, first)
        if outputs.changes:
            self.rearrange_results(results, end, outputs, render)

    def type_start(self) -> int:
        """Where the types after an op's last `:` begin."""
        colon = self.form.flat.rfind(":")
        self.expect(colon > self.form.name_start)
        return skip_blanks(self.form.mask, colon + 1)

    def attribute_list(self, name: str) -> list[str] | None:
        """The elements of an array attribute, as written."""
        text = self.form.attribute_text(name) or ""
        return [text[start:end] for start, end in elements(text, 1, len(text) - 1)] if text.startswith("[") else None

    def set_attribute(self, name: str, text: str) -> None:
        """Gives an attribute that the statement has another value."""
        entry = self.form.entries[name]
        if text != self.form.attribute_text(name):
            self.put(entry.value, entry.end, text)

    def rearrange_attribute(self, name: str, layout: Layout, render: Render) -> None:
        """An array with one element for each place in the layout, if the statement has it."""
        if layout.changes and (olds := self.attribute_list(name)) is not None and len(olds) == layout.size:
            self.set_attribute(name, f"[{', '.join(layout.apply(olds, render))}]")


def result_list(texts: list[str]) -> str:
    """The types after a `->`, in parentheses where MLIR needs them."""
    return texts[0] if len(texts) == 1 and "{" not in mask(texts[0]) else f"({', '.join(texts)})"
