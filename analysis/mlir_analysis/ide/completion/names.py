"""Values, blocks, symbols and aliases. Values whose types fit come first."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice

from ...analyses.excerpts import header, shorten, summarised
from ...analyses.references import symbol_reference
from ...ir.types import type_of
from ...lexical import SYMBOL, unquote
from ..candidates import Scope
from ..outline import kind_of
from ..templates.pieces import Filling, Placeholder
from ..typing_place import TypingPlace
from .choice import WIDTH, Choice, ChoiceKind
from .fitting import misfit_of

_MOST_RANKED = 300
_PATH = re.compile(rf"(?:{SYMBOL}::)+$")  # `@outer::@inner::`
_IN_LOCATION = re.compile(r"\bloc\(")


def may_be_operand(place: TypingPlace) -> bool:
    """False where the op's syntax is known, and has none."""
    if any(place.context[at] in "{<" for at in place.open_brackets) and place.op:
        return False
    fillings = (
        {each.filling for each in place.progress.next if isinstance(each, Placeholder)} if place.progress else None
    )
    return fillings is None or not fillings.isdisjoint((Filling.OPERAND, Filling.ANYTHING))


def choices(place: TypingPlace) -> Iterator[Choice]:
    """Those of the word's sigil that hold the rest of it. With no sigil, values."""
    sigil, part = place.word[:1], place.word[1:].lstrip('"').lower()
    scope, before = Scope(place.chunk, place.position), place.before[-WIDTH * 4 :]
    if sigil in ("%", ""):
        yield from _values(place, scope, part)
    elif sigil == "^":
        for block in scope.blocks():
            if part in block.name.lower():
                yield Choice(block.name, ChoiceKind.BLOCK, header(block, WIDTH))
    elif sigil == "@":
        path = _PATH.search(before)
        for name, op in scope.symbols([unquote(each[1:]) for each in re.findall(SYMBOL, path[0] if path else "")]):
            if part in name.lower():
                yield Choice(symbol_reference(name), ChoiceKind[kind_of(op).name], header(op, WIDTH))
    else:
        for alias in scope.aliases(sigil, _IN_LOCATION.search(before[-WIDTH:]) is not None):
            if part in alias.name.lower():
                value = summarised(alias.text, {}, WIDTH).partition("=")[2].strip()
                yield Choice(alias.name, ChoiceKind[kind_of(alias).name], value)


def _values(place: TypingPlace, scope: Scope, part: str) -> Iterator[Choice]:
    typed = ((value, type_of(value)) for value in scope.values(part))
    nearest = []
    if judge := misfit_of(place, scope):
        misfit = cache(judge)
        nearest = sorted(islice(typed, _MOST_RANKED), key=lambda pair: misfit(pair[1]))
    return (Choice(value.name, ChoiceKind.VALUE, shorten(type or "", WIDTH)) for value, type in chain(nearest, typed))
