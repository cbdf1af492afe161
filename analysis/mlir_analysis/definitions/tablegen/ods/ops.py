"""Describes an op."""

import re
from typing import Any, TypeGuard

from ...declarations import (
    AttributeDeclaration,
    Count,
    Detail,
    Effect,
    OpDeclaration,
    RegionDeclaration,
    SuccessorDeclaration,
    ValueDeclaration,
)
from ..language.records import Record
from ..language.values import Dag, EvaluationError, Missing
from .attributes import describe_attribute
from .constraints import Constraints
from .fields import cpp_name, description, field, is_a, items, location, named_values, summary, text
from .outline import outline_of
from .traits import describe_effects, describe_trait, flattened

_COUNTS: dict[str, Count] = {
    "VariadicOfVariadic": "variadic-of-variadic",
    "Variadic": "variadic",
    "Optional": "optional",
}
# `getDefaultDialect() { return "func";`
_DEFAULT_DIALECT = re.compile(r'getDefaultDialect\(\)\s*\{\s*return\s*"(\w*)";')
# `hasNItemsOrMore($_self, 1)`
_BLOCK_COUNT = re.compile(r"hasNItems(OrMore|OrLess)?\(\$_self, (\d{1,9})\)")
_OP_CLASS = re.compile(r"Op(?:Base|With\w+)?$")  # `Op`, `LLVM_OpBase` or `Arith_BinaryOp`, but not `OpDocGroup`.


def looks_like_op(record: Record) -> bool:
    """Whether a record is an op, or derives from a class that has no definition and is named as those of ops are."""
    return record.is_a("Op") or bool(_undefined_op_classes(record))


def dialect_and_mnemonic(record: Record) -> tuple[Record, str] | None:
    """What an op's name is made of. If its base class is missing, these are the first arguments given to that."""
    candidates = [[field(record, "opDialect"), field(record, "opName")]]
    if record.fault:
        candidates += [record.arguments_of(name)[:2] for name in _undefined_op_classes(record)]
    for dialect, mnemonic in (pair for pair in candidates if len(pair) == 2):
        if is_a(dialect, "Dialect") and isinstance(field(dialect, "name"), str) and isinstance(mnemonic, str):
            return dialect, mnemonic
    return None


def _undefined_op_classes(record: Record) -> list[str]:
    if not record.fault:
        return []
    named_so = (name for name in record.classes if _OP_CLASS.search(name) and not re.search("Interface|Trait", name))
    return [name for name in named_so if not record.layout.scope.module.find("class", name)]


class OpReader:
    """Reads one op. `faults` then says what could not be read."""

    def __init__(self, record: Record, constraints: Constraints) -> None:
        self._record, self._constraints = record, constraints
        self.faults = [record.fault] if record.fault else []

    def read(self, dialect: Record, mnemonic: str) -> OpDeclaration:
        """The op's description."""
        record = self._record
        operands, attributes, order = self._arguments()
        results = tuple(self._value(name, value) for name, value in self._dag("results"))
        regions = tuple(_region(name, value) for name, value in self._dag("regions"))
        successors = tuple(
            SuccessorDeclaration(name, is_a(each, "VariadicSuccessor")) for name, each in self._dag("successors")
        )
        has_signature = not self.faults
        traits = [each for each in flattened(self._field("traits", tuple) or ()) if self._is_sound(each)]
        described = (describe_trait(each, self._constraints) for each in traits)
        written = self._field("assemblyFormat", str)
        names = [each.name for each in operands], [each.name for each in attributes]
        has_effects = any(each.effects for each in (*operands, *results))
        detail: Detail = "full" if not self.faults else "signature" if has_signature else "name"
        namespace = text(record, "cppNamespace") or text(dialect, "cppNamespace")
        return OpDeclaration(
            name=f"{text(dialect, 'name')}.{mnemonic}".removeprefix("."),
            detail=detail,
            location=location(record),
            summary=summary(record),
            description=description(record),
            operands=operands,
            results=results,
            attributes=attributes,
            argument_order=order,
            regions=regions,
            successors=successors,
            traits=tuple({(t.name, t.arguments, t.summary): t for t in described if t.name}.values()),
            effects=_effects(traits, has_effects) if detail == "full" else None,
            assembly_format=written,
            outline=None if written is None else outline_of(written, *names),
            has_custom_format=bool(field(record, "hasCustomAssemblyFormat") or text(record, "parser")),
            has_verifier=any(field(record, name) for name in ("hasVerifier", "hasRegionVerifier", "verifier")),
            default_dialect=_default_dialect(record, traits) if regions else "",
            cpp_class=cpp_name(namespace, record.name.partition("_")[2] or record.name),
        )

    def _field(self, name: str, kind: type) -> Any:
        try:
            value = self._record.get(name)
            if value is None or isinstance(value, kind):
                return value
            self.faults.append(f"'{name}' has a value of the wrong type")
        except EvaluationError as error:
            self.faults.append(str(error))
        return None

    def _is_sound(self, value: Any) -> TypeGuard[Record]:
        if isinstance(value, Record) and not value.fault:
            return True
        reason = value.fault if isinstance(value, Record) else getattr(value, "reason", "a record is expected")
        self.faults.append(reason)
        return False

    def _dag(self, name: str) -> list[tuple[str, Any]]:
        pairs = named_values(self._field(name, Dag))
        for _, value in pairs:
            self._is_sound(_unwrapped(value))
        return pairs

    def _arguments(self) -> tuple[tuple[ValueDeclaration, ...], tuple[AttributeDeclaration, ...], str]:
        operands, attributes, order = [], [], ""
        for name, value in self._dag("arguments"):
            if _is_attribute(constraint := _unwrapped(value)):
                attributes.append(describe_attribute(name, constraint, "" if constraint is value else summary(value)))
                order += "a"
            else:
                operands.append(self._value(name, value))
                order += "o"
        return tuple(operands), tuple(attributes), order

    def _value(self, name: str, value: Any) -> ValueDeclaration:
        constraint = _unwrapped(value)
        wrapper = next((each for each in _COUNTS if is_a(constraint, each)), "")
        return ValueDeclaration(
            name,
            _COUNTS.get(wrapper, "one"),
            self._constraints.type(field(constraint, "baseType") if wrapper else constraint),
            describe_effects(items(value, "decorators")),
            "" if constraint is value else summary(value),
            text(constraint, "segmentAttrName"),
        )


def _unwrapped(value: Any) -> Any:
    """The constraint of `Arg<constraint, "summary", [effects]>`, or the value itself."""
    return field(value, "constraint") if is_a(value, "OpVariable") else value


def _is_attribute(constraint: Any) -> bool:
    if isinstance(constraint, Record) and not constraint.fault:
        return any(map(constraint.is_a, ("AttrConstraint", "Property", "PropConstraint")))
    # Its definition is missing, so go by convention.
    names = [constraint.name, *getattr(constraint, "classes", ())] if isinstance(constraint, Record | Missing) else []
    return any(name.endswith(("Attr", "Prop", "Property")) for name in names)


def _region(name: str, constraint: Any) -> RegionDeclaration:
    variadic = is_a(constraint, "VariadicRegion")
    match = _BLOCK_COUNT.search(text(field(constraint, "predicate"), "predExpr"))
    if not match or match.string not in (f"(::llvm::{match[0]})", f"(llvm::{match[0]})"):
        return RegionDeclaration(name, variadic)
    count = int(match[2])
    return RegionDeclaration(
        name, variadic, 0 if match[1] == "OrLess" else count, None if match[1] == "OrMore" else count
    )


def _effects(traits: list[Record], on_values: bool) -> tuple[Effect, ...] | None:
    lists = [items(trait, "effects") for trait in traits if trait.is_a("MemoryEffects")]
    return describe_effects(each for effects in lists for each in effects) if lists or on_values else None


def _default_dialect(record: Record, traits: list[Record]) -> str | None:
    code = text(record, "extraClassDeclaration") + text(record, "extraClassDefinition")
    if match := _DEFAULT_DIALECT.search(code):
        return match[1]
    overridden = any("getDefaultDialect" in items(trait, "alwaysOverriddenMethods") for trait in traits)
    return None if overridden or "getDefaultDialect" in code else ""
