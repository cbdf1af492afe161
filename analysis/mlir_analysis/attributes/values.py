"""Attributes as Python values. A number, a string and a truth value are Python's own, and an array is a tuple."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from .affine import AffineMap, IntegerSet
from .elements import Elements
from .types import Type


@dataclass(frozen=True, slots=True)
class Keyword:
    """A bare word, such as an enum's case, or the `?` or `*` among a dialect's parameters."""

    name: str


@dataclass(frozen=True, slots=True)
class DialectAttribute:
    """`#stablehlo.gather<...>`, an alias that was not expanded, or a `word<...>` that is not read here.

    `parameters_of` and `fields_of` read its body.
    """

    name: str
    """Without the `#`."""
    body: str | None = None
    """The text between `<` and `>`."""


@dataclass(frozen=True, slots=True)
class SymbolRef:
    """`@a`, or `@a::@b`."""

    path: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class StridedLayout:
    """`strided<[?, 1], offset: 4>`, with None for each `?`."""

    strides: tuple[int | None, ...]
    offset: int | None


class Dictionary(Mapping[str, "Attribute"]):
    """`{a = 1, b}`. A key with no value, a unit attribute, has True."""

    def __init__(self, entries: Iterable[tuple[str, Attribute]] = ()) -> None:
        self._entries = dict(entries)

    def __getitem__(self, key: str) -> Attribute:
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __hash__(self) -> int:
        return hash(frozenset(self._entries.items()))

    def __repr__(self) -> str:
        return repr(self._entries)


Attribute: TypeAlias = (
    bool
    | int
    | float
    | str
    | Type
    | Keyword
    | DialectAttribute
    | SymbolRef
    | Elements
    | AffineMap
    | IntegerSet
    | StridedLayout
    | Dictionary
    | tuple["Attribute", ...]
)


def integers_of(attribute: Attribute | None, limit: int) -> list[int] | None:
    """The integers of `1 : i64`, `[[1], [2]]`, `array<i64: 1, 2>` or `dense<1> : tensor<2xi64>`, flattened.

    None if it holds anything else, or more than `limit` of them.
    """
    if isinstance(attribute, int):
        return [int(attribute)]
    if isinstance(attribute, Elements):
        return attribute.integers(limit)
    if not isinstance(attribute, tuple):
        return None
    found: list[int] = []
    for member in attribute:
        numbers = integers_of(member, limit)
        if numbers is None or len(found) + len(numbers) > limit:
            return None
        found += numbers
    return found
