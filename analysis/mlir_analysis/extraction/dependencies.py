"""What a piece of IR needs besides its values: symbols, aliases and blobs."""

import re
from collections.abc import Iterable, Iterator

from ..ir import symbols
from ..ir.chunk import Chunk
from ..ir.cursor import symbol_references, true_definer
from ..ir.nodes import Alias, Op, Verbatim
from ..lexical import IDENTIFIER, STRING, unquote
from ..syntax.form import alias_names
from ..syntax.resource_section import Resource, read_resources

# `dense_resource<weights>`, or a dialect's own `#my.resource<"weights">`
_HANDLE = re.compile(rf"(?:resource|elements)<\s*({IDENTIFIER}|{STRING})\s*>")


def aliases_named(texts: Iterable[str], chunk: Chunk) -> set[Alias]:
    """The aliases that some texts mention, and those that these mention in turn."""
    found: set[Alias] = set()
    pending = list(texts) if chunk.aliases.definitions else []
    while pending:
        for name, _ in alias_names(pending.pop()):
            if (alias := chunk.aliases.definitions.get(name)) and alias not in found:
                found.add(alias)
                pending.append(alias.value)
    return found


def symbols_named(op: Op, chunk: Chunk) -> Iterator[Op]:
    """The symbols that an op itself refers to, also through aliases. For `@a::@b`, both."""
    form = op.form
    references = list(form.references)
    if form.alias_uses:
        aliases = aliases_named((name for name, _ in form.alias_uses), chunk)
        references += [reference for alias in aliases for reference in symbol_references(alias)]
    for reference in references:
        for depth in range(1, len(reference) + 1):
            if found := symbols.resolve(reference[:depth], op):
                yield true_definer(found)
    if form.symbol and (definer := true_definer(op)) is not op:
        yield definer


def sections(chunk: Chunk) -> list[Verbatim]:
    """A chunk's `{-# ... #-}` sections."""
    return [each for each in chunk.body.items if type(each) is Verbatim and each.name == "{-#" and not each.fault]


def resources(chunk: Chunk) -> list[Resource]:
    """The entries of all of a chunk's sections."""
    return [resource for section in sections(chunk) for resource in read_resources(section.text)]


def blobs_named(text: str, among: Iterable[Resource]) -> list[Resource]:
    """The blobs that a text refers to."""
    names = {unquote(name) for name in _HANDLE.findall(text)}
    return [each for each in among if each.group == "dialect_resources" and each.name in names]
