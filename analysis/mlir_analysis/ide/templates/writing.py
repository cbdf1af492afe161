"""Writes a template out: in full as a signature, or at its shortest as a snippet."""

from collections.abc import Iterator
from typing import NamedTuple

from ...definitions.declarations import AttributeDeclaration, ValueDeclaration
from ...definitions.registry import Registry
from .enums import spelling_of
from .pieces import Filling, Maybe, Placeholder, Template

_SIGILS = {Filling.OPERAND: "%", Filling.ARGUMENT: "%", Filling.SUCCESSOR: "^"}
_NO_BLANK_BEFORE = (",", ")", "]", ">", "<")
_NO_BLANK_AFTER = ("(", "[", "<", "{")
_MOST_CHOICES = 50


class Stretch(NamedTuple):
    """Some text of an op. In a snippet, that of a placeholder is to be replaced, perhaps by one of `choices`."""

    text: str
    placeholder: Placeholder | None = None
    choices: tuple[str, ...] = ()


def in_full(template: Template) -> list[Stretch]:
    """` %memref[%indices...] {attributes}? : type(memref)`"""
    return _spaced(_full(template))


def shortest(template: Template, registry: Registry) -> list[Stretch]:
    """Only what must be written, and lists of operands and types."""
    return _spaced(_short(template, registry))


def _full(template: Template) -> Iterator[list[Stretch]]:
    """Each list is written without blanks."""
    for piece in template:
        if isinstance(piece, str):
            yield [Stretch(piece)]
        elif isinstance(piece, Maybe):
            inside = [_spaced(_full(each)) for each in (*piece.choices, piece.otherwise)]
            joined = [stretch for each in inside if each for stretch in (Stretch(" | "), *_unindented(each))][1:]
            yield [Stretch("⟨"), *joined, Stretch("⟩")] if joined else []
        elif piece.name:
            yield [Stretch(_label(piece), piece)]


def _label(placeholder: Placeholder) -> str:
    name = _SIGILS.get(placeholder.filling, "") + placeholder.name
    if placeholder.filling is Filling.TYPE:
        name = f"type({name})"
    elif placeholder.filling in (Filling.REGION, Filling.DICTIONARY):
        name = f"{{{name}}}"
    return name + "…" * placeholder.is_list


def _short(template: Template, registry: Registry) -> Iterator[list[Stretch]]:
    for piece in template:
        if isinstance(piece, str):
            yield [Stretch(piece)]
        elif isinstance(piece, Maybe):
            yield from _short(piece.choices[0] if piece.is_usual else piece.otherwise, registry)
        elif piece.filling is Filling.DICTIONARY:
            entries = [[Stretch(f", {each.name} = "), *_attribute(each, registry, True)] for each in piece.entries]
            inside = [stretch for entry in entries for stretch in entry]
            yield [Stretch("{" + inside[0].text[2:]), *inside[1:], Stretch("}")] if inside else []
        elif piece.filling is Filling.REGION:
            yield [] if piece.may_be_empty else [Stretch("{\n\t"), Stretch("", piece), Stretch("\n}")]
        elif piece.is_list or not piece.may_be_empty:
            yield _placeholder(piece, registry)


def _placeholder(placeholder: Placeholder, registry: Registry) -> list[Stretch]:
    if isinstance(placeholder.declared, AttributeDeclaration):
        return _attribute(placeholder.declared, registry, is_in_dictionary=False)
    if placeholder.filling is Filling.TYPE:
        only = placeholder.declared.constraint.builds if isinstance(placeholder.declared, ValueDeclaration) else ""
        return [Stretch(only or ("types" if placeholder.is_list else "type"), placeholder)]
    return [Stretch(_SIGILS.get(placeholder.filling, "") + placeholder.name, placeholder)]


def _attribute(attribute: AttributeDeclaration, registry: Registry, is_in_dictionary: bool) -> list[Stretch]:
    placeholder = Placeholder(Filling.ATTRIBUTE, attribute.name, declared=attribute)
    if spelling := spelling_of(attribute, registry, is_in_dictionary):
        choices = tuple(spelling.cases.values())
        case = Stretch(choices[0], placeholder, choices if len(choices) <= _MOST_CHOICES else ())
        return [each for each in (Stretch(spelling.before), case, Stretch(spelling.after)) if each.text]
    is_symbol = "SymbolRef" in attribute.kind or (attribute.constraint == "SymbolNameAttr" and not is_in_dictionary)
    return [Stretch("@" * is_symbol + attribute.name, placeholder)]


def _spaced(groups: Iterator[list[Stretch]]) -> list[Stretch]:
    """With the blanks that MLIR would print."""
    written: list[Stretch] = []
    for group in filter(None, groups):
        first, last = group[0].text, written[-1].text if written else ""
        is_applied = first in ("(", "[") and (not last or last[-1].isalnum() or last[-1] in "_…")
        is_applied &= last not in ("in", "to", "step")
        if not (first in _NO_BLANK_BEFORE or last in _NO_BLANK_AFTER or is_applied):
            written.append(Stretch(" "))
        written += group
    return written


def _unindented(stretches: list[Stretch]) -> list[Stretch]:
    return stretches[1:] if stretches[0].text == " " else stretches
