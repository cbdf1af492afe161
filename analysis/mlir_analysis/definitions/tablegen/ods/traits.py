"""Describes the traits, interfaces and memory effects of an op."""

import re
from collections.abc import Iterable

from ...declarations import Effect, Trait
from ..language.records import Record
from ..language.values import Value
from . import cpp
from .constraints import Constraints
from .fields import def_name, field, is_a, items, summary, text, unqualified

_ALL_MATCH = ("AllTypesMatch", "AllElementTypesMatch", "AllShapesMatch", "AllRanksMatch", "AllElementCountsMatch")
_MATCH_WITH = ("RangedTypesMatchWith", "OptionalTypesMatchWith", "TypesMatchWith")
_WITH_PARAMETERS = re.compile(r"(\w+)<(.*)>::Impl", re.DOTALL)  # `HasParent<ModuleOp, FuncOp>::Impl`
NAMING_OPS = ("HasParent", "SingleBlockImplicitTerminator")


def flattened(traits: Iterable[Value]) -> list[Value]:
    """Traits with the members of their lists and the bases of their interfaces, each once."""
    found: dict[Value, None] = {}
    pending = list(traits)[::-1]
    while pending:
        trait = pending.pop()
        if trait not in found:
            found[trait] = None
            pending += reversed(items(trait, "traits" if is_a(trait, "TraitList") else "baseInterfaces"))
    return list(found)


def trait_name(record: Record) -> str:
    """What a trait is called: its interface, else its def, else its C++ class, else its TableGen class."""
    if name := text(record, "cppInterfaceName") or def_name(record):
        return name
    if record.is_a("NativeTrait") and not record.is_a("InterfaceTrait"):
        return unqualified(text(record, "trait"))
    return next(iter(record.classes), "")


def describe_trait(record: Record, constraints: Constraints) -> Trait:
    """One trait of an op."""
    if record.is_a("TraitList"):
        # A list's name must not hide the trait in it that has the arguments.
        name = trait_name(record)
        return Trait("" if name in NAMING_OPS or record.is_anonymous else name, "list")
    if record.is_a("PredTrait") or record.is_a("PredOpTrait"):
        return _predicate_trait(record, constraints)
    if match := _WITH_PARAMETERS.search(text(record, "trait")):
        return Trait(match[1], arguments=tuple(each.strip() for each in match[2].split(",")))
    return Trait(trait_name(record), "interface" if text(record, "cppInterfaceName") else "native")


def _predicate_trait(record: Record, constraints: Constraints) -> Trait:
    if name := next(filter(record.is_a, _ALL_MATCH), None):
        names = tuple(each for each in items(record, "values") if isinstance(each, str))
        return Trait(name, "predicate", names, summary=summary(record))
    if name := next(filter(record.is_a, _MATCH_WITH), None):
        transformer = text(record, "transformer")
        # A comparator of its own may accept other types than the transformer's.
        compares_equal = "std::equal_to<>()(" in text(field(record, "predicate"), "predExpr")
        transform = cpp.transform(transformer) if compares_equal or name == "RangedTypesMatchWith" else ""
        if name == "TypesMatchWith" and not text(field(record, "predicate"), "predExpr").startswith("(std::"):
            name = "OptionalTypesMatchWith"  # It has a condition of its own in front.
        names = (text(record, "lhs"), text(record, "rhs"))
        return Trait(name, "predicate", names, (), transform, transformer, summary=summary(record))
    test = constraints.predicate(field(record, "predicate"))
    return Trait(trait_name(record), "predicate", predicate=test, summary=summary(record))


def describe_effects(decorators: Iterable[Value]) -> tuple[Effect, ...]:
    """The memory effects in a list."""
    return tuple(
        Effect(unqualified(text(each, "effect")).lower(), _resource(each))
        for each in decorators
        if is_a(each, "MemoryEffect")
    )


def _resource(effect: Record) -> str:
    name = unqualified(text(effect, "resource"))
    return "" if name == "DefaultResource" else name
