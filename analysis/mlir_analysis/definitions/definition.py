"""All that is known of one op, type or attribute."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from . import traits
from .control_flow import Flow
from .declarations import OpDeclaration, Trait, ValueDeclaration
from .op_syntax import CONVENTIONAL, OpSyntax
from .sources import Origin

if TYPE_CHECKING:
    from ..analyses.shapes.op_facts import Rule

T = TypeVar("T")


class Definition:
    """A type's or an attribute's definition, and the base of an op's.

    An *interface* is any object that tells an analysis what it needs to know. The analysis declares its class, a
    dialect gives an instance, and so neither the analysis nor this package has to know the op.
    """

    def __init__(self, interfaces: Iterable[object] = ()) -> None:
        self.interfaces = tuple(interfaces)

    def interface(self, kind: type[T]) -> T | None:
        """The first of its interfaces that has this class."""
        for each in self.interfaces:
            if isinstance(each, kind):
                return each
        return None


class OpDefinition(Definition):
    """Every form has one, as `form.definition`. That of an op that nobody defined is `UNKNOWN_OP`."""

    def __init__(
        self,
        declaration: OpDeclaration,
        syntax: OpSyntax | None = None,
        flow: Flow | None = None,
        shape: Rule | None = None,
        interfaces: Iterable[object] = (),
    ) -> None:
        super().__init__(interfaces)
        self.declaration = declaration
        """What TableGen would say: named operands, results, attributes and regions, traits and effects."""
        self.origin: Origin | None = None
        """That of the declaration. None if it is only what a dialect's file says."""
        self.has_syntax = syntax is not None
        """Whether its custom form is known, and not only read by conventions."""
        self.syntax = syntax or CONVENTIONAL
        self.flow = flow
        self.shape = shape
        self._traits = frozenset(trait.name for trait in declaration.traits)
        self._reading_traits = self._traits
        self.default_dialect = declaration.default_dialect or ""
        # Binding asks for these on each use of a name.
        self.is_isolated = self.has(traits.ISOLATED_FROM_ABOVE)
        self.is_function = self.has(traits.FUNCTION)

    def __repr__(self) -> str:
        return f"<definition of {self.declaration.name or 'an unknown op'}>"

    def has(self, trait: Trait) -> bool:
        """Whether it has a trait of this name."""
        return trait.name in self._traits

    def is_read_with(self, trait: Trait) -> bool:
        """Whether a trait decides how the op's text is read, and so may cause an error."""
        return trait.name in self._reading_traits

    def declared_as(self, declared: OpDeclaration, origin: Origin) -> OpDefinition:
        """This definition, completed by TableGen's. What a dialect's file says of the op's values is kept."""
        own, merged = self.declaration, copy(self)
        declared = replace(
            declared,
            traits=(*declared.traits, *own.traits),
            effects=declared.effects if own.effects is None else own.effects,
        )
        if own.detail != "name":
            declared = replace(declared, operands=_completed(own.operands, declared.operands))
            declared = replace(declared, results=_completed(own.results, declared.results))
        merged.declaration, merged.origin = declared, origin
        merged._traits = frozenset(trait.name for trait in declared.traits)
        return merged


def _completed(
    own: tuple[ValueDeclaration, ...], declared: tuple[ValueDeclaration, ...]
) -> tuple[ValueDeclaration, ...]:
    if len(own) != len(declared):
        return own
    return tuple(
        replace(theirs, effects=ours.effects or theirs.effects) for ours, theirs in zip(own, declared, strict=True)
    )


UNKNOWN_OP = OpDefinition(OpDeclaration("", detail="name"))
