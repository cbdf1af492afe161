"""An op's syntax as a person would fill it in: words, holes, and groups that may be left out."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from ...definitions.declarations import AttributeDeclaration, OpDeclaration, ValueDeclaration


class Filling(Enum):
    """What goes in a hole."""

    OPERAND = auto()
    ARGUMENT = auto()
    """A name that the op binds for its region."""
    TYPE = auto()
    ATTRIBUTE = auto()
    DICTIONARY = auto()
    REGION = auto()
    SUCCESSOR = auto()
    ANYTHING = auto()


@dataclass(frozen=True, slots=True)
class Hole:
    """`name` is that of the operand, result or attribute that it is for."""

    filling: Filling
    name: str
    may_be_empty: bool = False
    is_list: bool = False
    declared: ValueDeclaration | AttributeDeclaration | None = None
    entries: tuple[AttributeDeclaration, ...] = ()
    """The attributes that a dictionary must have."""


@dataclass(frozen=True, slots=True)
class Maybe:
    """One of some sequences, or else `otherwise`. With `repeats`, any number of them."""

    choices: tuple[Template, ...]
    otherwise: Template = ()
    repeats: bool = False


Piece: TypeAlias = str | Hole | Maybe
"""A string is a keyword or a mark."""
Template: TypeAlias = tuple[Piece, ...]

DICTIONARY = Hole(Filling.DICTIONARY, "attributes", may_be_empty=True)


def maybe(*pieces: Piece) -> Maybe:
    """A group that may be left out."""
    return Maybe((pieces,))


def value_hole(filling: Filling, value: ValueDeclaration, unnamed: str = "value") -> Hole:
    """For an operand, or for the type of an operand or a result."""
    return Hole(filling, value.name or unnamed, value.count != "one", value.count.startswith("variadic"), value)


def attribute_hole(attribute: AttributeDeclaration) -> Hole:
    """For an attribute's value."""
    return Hole(Filling.ATTRIBUTE, attribute.name, attribute.optional, declared=attribute)


def listed(filling: Filling, values: tuple[ValueDeclaration, ...], unnamed: str = "value") -> Template:
    """Holes with commas between. The comma before one that may be empty goes with it."""
    pieces: list[Piece] = []
    for value in values:
        hole = value_hole(filling, value, unnamed)
        pieces += [hole] if not pieces else [maybe(",", hole)] if hole.may_be_empty else [",", hole]
    return tuple(pieces)


def required_attributes(op: OpDeclaration) -> list[AttributeDeclaration]:
    """Those that every text of the op has."""
    return [each for each in op.attributes if not each.optional and not each.kind.startswith("Unit")]
