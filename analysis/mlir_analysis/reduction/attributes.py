"""Cuts that drop attributes, locations, the data of constants, and the aliases and blobs that are left over."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..analyses.constants import constants
from ..attributes import ComplexType, FloatType, IndexType, IntegerType, ShapedType, parse_type
from ..extraction.dependencies import aliases_named, blobs_named, sections
from ..ir.chunk import Chunk
from ..ir.cursor import text_of
from ..ir.nodes import Alias, Formed, Op, Statement, Token, Verbatim
from ..lexical import mask
from ..rewrites.strip_locations import strip_locations
from ..syntax.buffer import TextEdit
from ..syntax.form import expand_aliases
from ..syntax.resource_section import Resource, read_resources, write_resources
from ..syntax.type_clause import skip_blanks, type_end
from .draft import Cut, Draft

# In a mask: ` attributes {___}` or ` {___}`; or a generic op's properties, ` <___>`.
_DICTIONARY = re.compile(r"(?: ?\battributes)? ?(\{)_+\}|(?<=[)\]]) ?<(_)_*>")
_DEFINES_A_FUNCTION = ("sym_name", "function_type")
_LONGEST_KEPT = 40
"""A shorter constant costs a reader nothing, and its values may be what the bug needs."""


class Attribute(NamedTuple):
    """One entry of a dictionary. Offsets count in the op's form."""

    op: Op
    dictionary: tuple[int, int]
    """All that goes when the last entry does."""
    brace: int
    key: str


def _attributes(draft: Draft) -> Iterator[list[Attribute]]:
    """Properties come apart from the rest, since an op can seldom do without them."""
    discardable: list[Attribute] = []
    properties: list[Attribute] = []
    for op in draft.ops:
        form = op.form
        for match in _DICTIONARY.finditer(form.mask, form.name_end):
            brace = match.start(match.lastindex or 0)
            if form.text[brace] == "{":
                keys = (key for key in form.dictionary_at(brace) if key not in _DEFINES_A_FUNCTION or not form.generic)
                (discardable if match[1] else properties).extend(
                    Attribute(op, match.span(), brace, key) for key in keys
                )
    yield discardable
    yield properties


def _drop_attributes(draft: Draft, attributes: Sequence[Attribute]) -> Iterator[TextEdit]:
    dropped: dict[tuple[Op, tuple[int, int], int], set[str]] = {}
    for op, dictionary, brace, key in attributes:
        dropped.setdefault((op, dictionary, brace), set()).add(key)
    for (op, dictionary, brace), keys in dropped.items():
        entries = op.form.dictionary_at(brace)
        if kept := [op.form.text[each.start : each.end] for key, each in entries.items() if key not in keys]:
            end = max(each.end for each in entries.values())
            yield TextEdit(Token(op, brace + 1, end).span, ", ".join(kept))
        else:
            yield TextEdit(Token(op, *dictionary).span, "")


def _statements(draft: Draft) -> Iterator[tuple[Chunk, Statement]]:
    return ((chunk, statement) for chunk in draft.document.chunks for statement in chunk.body.walk())


def _large_constants(draft: Draft) -> Iterator[list[TextEdit]]:
    """Each is the edit that makes one a splat of zero, which unlike an elided constant can still be folded."""
    found = []
    for chunk, statement in _statements(draft):
        text = text_of(statement) if isinstance(statement, Op | Alias) else ""
        for constant in constants(text, chunk.aliases.expansions) if "dense" in text or "sparse" in text else ():
            is_large = constant.kind == "dense_resource" or constant.end - constant.start > _LONGEST_KEPT
            if constant.kind != "array" and is_large:
                splat = _zeros(text, constant.end, chunk) or "dense_resource<__elided__>"
                found.append(TextEdit(Token(statement, constant.start, constant.end).span, splat))
    yield found


def _zeros(text: str, end: int, chunk: Chunk) -> str | None:
    """A splat of the type that follows an offset, as in `: tensor<4xf32>`."""
    rest = text[end:].lstrip()
    start = skip_blanks(rest, 1)
    written = rest[start : type_end(mask(rest), start)] if rest.startswith(":") else ""
    type = parse_type(expand_aliases(written, chunk.aliases.expansions))
    match type.element if isinstance(type, ShapedType) else None:
        case FloatType():
            return "dense<0.0>"
        case IntegerType() | IndexType():
            return "dense<0>"
        case ComplexType(element):
            return "dense<(0.0,0.0)>" if isinstance(element, FloatType) else "dense<(0,0)>"
    return None


def _code(chunk: Chunk) -> list[str]:
    """The texts of all ops and labels, each form once."""
    formed = [each for each in chunk.body.walk() if isinstance(each, Formed)]
    return [*{each.form.text for each in formed}, *{each.trailer for each in formed}]


def _unused_aliases(draft: Draft) -> Iterator[list[Alias]]:
    found: list[Alias] = []
    for chunk in draft.document.chunks:
        if chunk.aliases.definitions:
            used = aliases_named(_code(chunk), chunk)
            found += [alias for alias in chunk.aliases.definitions.values() if alias not in used]
    yield found


def _spare_resources(draft: Draft) -> Iterator[list[tuple[Verbatim, Resource]]]:
    """The blobs that nothing names, and then the settings of tools."""
    blobs: list[tuple[Verbatim, Resource]] = []
    settings: list[tuple[Verbatim, Resource]] = []
    for chunk in draft.document.chunks:
        for section in sections(chunk):
            every = read_resources(section.text)
            code = "\n".join([*_code(chunk), *(alias.text for alias in chunk.aliases.definitions.values())])
            used = set(blobs_named(code, every))
            for resource in every:
                if resource not in used:
                    (blobs if resource.group == "dialect_resources" else settings).append((section, resource))
    yield blobs
    yield settings


def _drop_resources(draft: Draft, entries: Sequence[tuple[Verbatim, Resource]]) -> Iterator[TextEdit]:
    dropped = set(entries)
    for section in dict.fromkeys(section for section, _ in entries):
        kept = [each for each in read_resources(section.text) if (section, each) not in dropped]
        yield TextEdit(section.extent, write_resources(kept))


def _hollow_sections(draft: Draft) -> Iterator[list[Verbatim]]:
    yield [each for chunk in draft.document.chunks for each in sections(chunk) if not read_resources(each.text)]


def _erase(draft: Draft, statements: Sequence[Statement]) -> list[TextEdit]:
    return [TextEdit(statement.extent, "") for statement in statements]


def _located(draft: Draft) -> Iterator[list[Formed]]:
    yield [each for _, each in _statements(draft) if isinstance(each, Formed) and each.trailer]


def _drop_trailers(draft: Draft, statements: Sequence[Formed]) -> Iterator[TextEdit]:
    for each in statements:
        yield TextEdit(Token(each, len(each.form.text), len(each.form.text) + len(each.trailer)).span, "")


ALL_LOCATIONS = Cut[Chunk](
    "locations",
    lambda draft: [draft.document.chunks] if "loc(" in draft.text else [],
    lambda draft, chunks: [edit for chunk in chunks for edit in strip_locations(chunk).edits],
)
LOCATIONS = Cut("locations", _located, _drop_trailers)
ATTRIBUTES = Cut("attributes", _attributes, _drop_attributes)
CONSTANTS = Cut[TextEdit]("constants", _large_constants, lambda draft, edits: edits)
ALIASES = Cut[Alias]("aliases", _unused_aliases, _erase)
RESOURCES = Cut("blobs", _spare_resources, _drop_resources)
SECTIONS = Cut[Verbatim]("blobs", _hollow_sections, _erase)
