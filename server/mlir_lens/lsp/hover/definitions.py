"""Hover on a symbol, a block or an alias."""

from mlir_analysis.analyses.excerpts import header, summarised
from mlir_analysis.analyses.references import definition, uses
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.cursor import Mention
from mlir_analysis.ir.functions import body_of, is_function
from mlir_analysis.ir.nodes import Alias, Label, Op

from .. import markdown
from ..open_file import OpenFile
from .links import used_by

_WIDTH = 600


def paragraphs(target: Op | Label | Alias, chunk: Chunk, file: OpenFile) -> list[str]:
    """The text that defines a name, where it is, and what uses it."""
    found = _alias(target, chunk) if isinstance(target, Alias) else [markdown.block(header(target, _WIDTH))]
    token = definition(target)
    defined = f"**Defined** on {markdown.link(f'line {token.span.start[0] + 1}', file, token.span)}"
    if isinstance(target, Op) and is_function(target):
        body = body_of(target)
        size = (
            f"{_count(len(body.arguments), 'argument')} and {_count(target.end[0] - target.line + 1, 'line')}"
            if body
            else "no body"
        )
        defined += f", with {size}"
    found.append(defined)
    if isinstance(target, Label) and target is target.parent.items[0]:
        return [*found, "It is the entry block"]
    return [*found, used_by({each.statement for each in uses(Mention(token, target), chunk)}, file)]


def _alias(alias: Alias, chunk: Chunk) -> list[str]:
    aliases = chunk.aliases.expansions
    found = [markdown.block(summarised(alias.text, aliases, _WIDTH))]
    expanded = aliases.get(alias.name) if chunk.aliases.definitions.get(alias.name) is alias else None
    if expanded and expanded.split() != alias.value.split():
        found += ["**In full**", markdown.block(summarised(expanded, aliases, _WIDTH))]
    return found


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
