"""The few words after a handle that say what it refers to: `= steps`, `in %alloc_3`, `%a | %b`."""

from collections.abc import Iterable

from ..analyses.aliases import UNKNOWN, Aliases, Identity, Variable
from ..analyses.aliases.variables import is_parameter
from ..analyses.buffers import Buffers
from ..ir.chunk import Chunk
from ..ir.functions import function_of, symbol_name
from ..ir.nodes import Op, Value

_MOST_NAMED = 4


def origin_hint(value: Value, chunk: Chunk) -> str | None:
    """None for a value that is no handle, whose origin is not known, or whose line shows it."""
    aliases, buffers = chunk.solved(Aliases), chunk.solved(Buffers)
    if value in aliases.handles:
        origins: Iterable[Variable | Value] = aliases.origins(value)
        if UNKNOWN in origins or aliases.seed(value):
            origins = aliases.terms(value)
        return _hint(value, origins, "=") if not (value.op and aliases.seed(value)) else None
    if value not in buffers.handles or (value.op and buffers.seed(value)):
        return None
    from ..analyses.buffers.parts import extent_of

    extent = extent_of(value, buffers)
    is_whole = extent.is_whole and (isinstance(extent.base, Variable) or buffers.terms(extent.base) == {extent.base})
    is_whole |= extent.is_whole and isinstance(extent.base, Value) and buffers.seed(extent.base) is not None
    if is_parameter(value):
        return _hint(value, buffers.origins(value), "in")
    return _hint(value, buffers.terms(value), "=" if is_whole else "in")


def origin_name(origin: Variable | Value, seen_from: Value) -> str:
    """A variable's name, `@global`, or the value where it arises, with its function if that is another."""
    source = origin if isinstance(origin, Value) else origin.key
    if isinstance(source, Value):
        function = function_of(source)
        prefix = f"@{symbol_name(function)}:" if function and function is not function_of(seen_from) else ""
        return prefix + (source.name or source.owner.name)
    assert isinstance(origin, Variable)
    if origin.identity is Identity.GLOBAL:
        return f"@{origin.name}"
    return origin.name if origin.identity is Identity.NAMED and origin.name else str(origin)


def _hint(value: Value, origins: Iterable[Variable | Value], relation: str) -> str | None:
    if UNKNOWN in origins:
        return None
    names = sorted({origin_name(each, value) for each in origins})
    if not names or _shown_beside(value).issuperset(names):
        return None
    if len(names) == 1:
        return f"{relation} {names[0]}"
    return " | ".join(names[:_MOST_NAMED]) + (" | …" if len(names) > _MOST_NAMED else "")


def _shown_beside(value: Value) -> set[str]:
    """A call or a loop has its operands on the line too, but does not show which of them comes back."""
    op = value.owner
    is_plain = isinstance(op, Op) and not op.form.references and not op.regions
    return {value.name, *(op.names if is_plain else ())}
