"""The locations of ops and arguments, through their aliases."""

import re
from collections.abc import Iterator

from ..syntax.lexical import MAX_NESTING, group_end
from ..syntax.locations import CallSite, FileLocation, Fused, Location, LocationAlias, NameLocation, parse_location
from .chunk import Chunk
from .nodes import Value

_AFTER_TYPE = re.compile(r"\s*+(?:\{_*+\})?+\s*+(loc)\s*+\(")


def location_text(value: Value) -> str:
    """The `loc(...)` of an argument, or of a result's op. Empty where there is none."""
    owner = value.owner
    if value.op:
        return owner.trailer
    form = owner.form
    if (by_slot := form.cache.get(location_text)) is None:
        by_slot = form.cache[location_text] = {}
        for parameter in form.parameters if "loc" in form.mask else ():
            if parameter.type_end > 0 and (match := _AFTER_TYPE.match(form.mask, parameter.type_end)):
                by_slot[parameter.slot] = form.text[match.start(1) : group_end(form.text, match.end() - 1)]
    text: str = by_slot.get(value.slot, "")
    return text


def follow(location: Location | None, chunk: Chunk) -> Location | None:
    """What an alias stands for; any other location as it is."""
    for _ in range(MAX_NESTING):  # Aliases may go round in a circle.
        if not isinstance(location, LocationAlias):
            return location
        alias = chunk.aliases.definitions.get(location.name)
        location = parse_location(alias.value) if alias else None
    return None


def source_lines(text: str, chunk: Chunk) -> Iterator[FileLocation]:
    """The places in source files that a `loc(...)` names, each callee before its callers."""
    pending, seen = [parse_location(text)], set[str]()
    while pending:
        location = pending.pop()
        if isinstance(location, LocationAlias):
            if location.name in seen:
                continue
            seen.add(location.name)
        match follow(location, chunk):
            case FileLocation() as place:
                yield place
            case NameLocation(child=child):
                pending.append(child)
            case CallSite(callee, caller):
                pending += [caller, callee]
            case Fused(parts):
                pending += reversed(parts)
