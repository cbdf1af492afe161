"""Where a custom form writes the types of its values.

A list of rules gives types to a list of values, in order. One rule repeats to cover the values that are left over:
the one marked `Repeated`, or else the last. So `[ElementOf(FIRST), FIRST, INDEX]` types the operands of
`memref.store %value, %buffer[%i, %j] : memref<4x4xf32>`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from ..attributes import Type


class TypeList(Enum):
    """Rules that give one type for each of several values."""

    WRITTEN = auto()
    """All after the last `:`."""
    INPUTS = auto()
    """Those before the `->`, `to` or `into`."""
    OUTPUTS = auto()
    """Those after it."""
    RESULTS = auto()
    """The types of the op's own results."""
    OPERANDS = auto()
    """The types of its operands."""


class OneType(Enum):
    """Rules that give a single type."""

    UNWRITTEN = auto()
    """The text does not say."""
    FIRST_OUTPUT = auto()
    """The first after the `->`."""
    WHOLE_CLAUSE = auto()
    """All after the last `:`, even if it is a function type."""
    YIELDED = auto()
    """Not written, but that of the value which the op's region yields for it."""
    BOOLEAN_LITERAL = auto()
    """`i1`, if the op ends in `true` or `false`."""


@dataclass(frozen=True, slots=True)
class Written:
    """The type at this index after the last `:`. A negative one counts from the end."""

    index: int


@dataclass(frozen=True, slots=True)
class Fixed:
    """A type that is never written, because it is always this one."""

    type: str


@dataclass(frozen=True, slots=True)
class InClause:
    """The types in `keyword(%a, %b : A, B)`."""

    keyword: str


@dataclass(frozen=True, slots=True)
class AfterKeyword:
    """The types in `keyword A, B`."""

    keyword: str


@dataclass(frozen=True, slots=True)
class ElementOf:
    """The element type of another rule's type."""

    rule: TypeRule


@dataclass(frozen=True, slots=True)
class BooleansLike:
    """Another rule's type, with `i1` for its elements."""

    rule: TypeRule


@dataclass(frozen=True, slots=True)
class Derived:
    """What a function makes of another rule's type, as the type that a pointer points to."""

    rule: TypeRule
    function: Callable[[Type], Type | None]


@dataclass(frozen=True, slots=True)
class Either:
    """The first rule if it finds a type, and else the second."""

    first: TypeRule
    second: TypeRule


@dataclass(frozen=True, slots=True)
class Repeated:
    """Marks the rule that repeats, so that those after it type the last values."""

    rule: TypeRule


TypeRule: TypeAlias = (
    TypeList
    | OneType
    | Written
    | Fixed
    | InClause
    | AfterKeyword
    | ElementOf
    | BooleansLike
    | Derived
    | Either
    | Repeated
)

WRITTEN, INPUTS, OUTPUTS, RESULTS, OPERANDS = TypeList
UNWRITTEN, FIRST_OUTPUT, WHOLE_CLAUSE, YIELDED, BOOLEAN_LITERAL = OneType
FIRST, SECOND, LAST = Written(0), Written(1), Written(-1)
INDEX, I1 = Fixed("index"), Fixed("i1")
