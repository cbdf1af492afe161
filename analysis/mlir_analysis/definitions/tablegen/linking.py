"""Joins the parts of each dialect, and finds the types and ops that C++ class names stand for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..declarations import (
    UNKNOWN,
    DialectDeclaration,
    OpDeclaration,
    Predicate,
    Trait,
    TypeConstraint,
    ValueDeclaration,
)
from .cache import CppClasses
from .ods.cpp import CLASS, FLOATS, combined, integer, negated
from .ods.traits import NAMING_OPS

_TABLES = ("ops", "types", "attributes", "enums")
_LISTS = ("lists_all_ops", "lists_all_types", "lists_all_attributes")
_TENSOR, _MEMREF, _VECTOR, _RANKED = map(Predicate, ("tensor", "memref", "vector", "ranked"))


def _dialect_type_with(trait: str) -> Predicate:
    return combined("and", [Predicate("dialect-type"), Predicate("trait", (trait,))])


_BUILTIN = {
    "IntegerType": integer(),
    **{f"{name}Type": Predicate(name.lower()) for name in ("Float", "Index", "None", "Function", "Complex", "Tuple")},
    **{f"{name}Type": Predicate("float", (written,)) for name, written in FLOATS.items()},
    "TensorType": _TENSOR,
    "RankedTensorType": combined("and", [_TENSOR, _RANKED]),
    "UnrankedTensorType": combined("and", [_TENSOR, negated(_RANKED)]),
    "BaseMemRefType": _MEMREF,
    "MemRefType": combined("and", [_MEMREF, _RANKED]),
    "UnrankedMemRefType": combined("and", [_MEMREF, negated(_RANKED)]),
    "VectorType": _VECTOR,
    "FixedVectorType": combined("and", [_VECTOR, negated(Predicate("scalable"))]),
    "ScalableVectorType": combined("and", [_VECTOR, Predicate("scalable")]),
    "ShapedType": combined("or", [_TENSOR, _MEMREF, _VECTOR, _dialect_type_with("ShapedType")]),
    "ValueSemantics": combined("or", [_TENSOR, _VECTOR, _dialect_type_with("ValueSemantics")]),
}


def link(parts: Iterable[DialectDeclaration], library: CppClasses | None = None) -> list[DialectDeclaration]:
    """Whole dialects, by name. Where two parts define one thing, the earlier wins, and either wins over `library`."""
    grouped: dict[str, list[DialectDeclaration]] = defaultdict(list)
    for part in parts:
        grouped[part.name].append(part)
    enums = _joined(grouped.pop("", [DialectDeclaration("")])).enums
    dialects = [_joined(grouped[name]) for name in sorted(grouped)]
    classes = cpp_classes(dialects)
    if library:
        classes["ops"] = library["ops"] | classes["ops"]
        classes["types"] = library["types"] | classes["types"]
        classes["interfaces"] += library["interfaces"]
    return [
        replace(
            dialect,
            ops=_Linker(classes, dialect).ops(),
            enums={name: enum for name, enum in enums.items() if name.rpartition("::")[0] == dialect.cpp_namespace},
        )
        for dialect in dialects
    ]


def _joined(parts: list[DialectDeclaration]) -> DialectDeclaration:
    changes: dict[str, Any] = {flag: all(getattr(part, flag) for part in parts) for flag in _LISTS}
    for table in _TABLES:
        changes[table] = {name: each for part in reversed(parts) for name, each in getattr(part, table).items()}
    return replace(parts[0], **changes)


def cpp_classes(dialects: list[DialectDeclaration]) -> CppClasses:
    """The names of ops and types, by their C++ classes."""
    types = [each for dialect in dialects if dialect.name != "builtin" for each in dialect.types.values()]
    return CppClasses(
        ops={op.cpp_class: op.name for dialect in dialects for op in dialect.ops.values()},
        types={each.cpp_class: each.name if each.mnemonic else "" for each in types},
        interfaces=sorted({name for each in types for name in each.traits}),
    )


def _spellings(name: str, namespace: str) -> list[str]:
    """What a name may mean inside a namespace, in the order in which C++ tries them. `mlir` is commonly in use."""
    if name.startswith("::"):
        return [name[2:]]
    scopes = namespace.split("::")
    return [*("::".join([*scopes[:depth], name]) for depth in range(len(scopes), -1, -1)), f"mlir::{name}"]


class _Linker:
    """Links the ops of one dialect, keeping shared parts shared."""

    def __init__(self, classes: CppClasses, dialect: DialectDeclaration) -> None:
        self._classes, self._dialect = classes, dialect
        self._predicates: dict[int, Predicate] = {}
        self._constraints: dict[int, TypeConstraint] = {}

    def ops(self) -> dict[str, OpDeclaration]:
        return {name: self._op(op) for name, op in self._dialect.ops.items()}

    def _op(self, op: OpDeclaration) -> OpDeclaration:
        return replace(
            op,
            operands=tuple(map(self._value, op.operands)),
            results=tuple(map(self._value, op.results)),
            traits=tuple(self._trait(trait, op.cpp_class) for trait in op.traits),
        )

    def _value(self, value: ValueDeclaration) -> ValueDeclaration:
        old = value.constraint
        if id(old) not in self._constraints:
            builds = old.builds
            if builds.startswith(CLASS):
                builds = _only_type(self._class(builds.removeprefix(CLASS).strip()))
            self._constraints[id(old)] = replace(old, predicate=self._predicate(old.predicate), builds=builds)
        return replace(value, constraint=self._constraints[id(old)])

    def _trait(self, trait: Trait, op_class: str) -> Trait:
        if trait.name in NAMING_OPS:
            known = self._classes["ops"]
            namespace = op_class.rpartition("::")[0]
            found = [next(filter(None, map(known.get, _spellings(name, namespace))), "") for name in trait.arguments]
            return replace(trait, ops=tuple(found)) if all(found) else trait
        return (
            trait if trait.predicate.kind == "unknown" else replace(trait, predicate=self._predicate(trait.predicate))
        )

    def _predicate(self, old: Predicate) -> Predicate:
        if id(old) not in self._predicates:
            children = [self._predicate(child) for child in old.children]
            if old.kind == CLASS:
                new = self._class(str(old.arguments[0]))
            elif old.kind in ("and", "or"):
                new = combined(old.kind, children)
            elif children and children[0].kind == "unknown":
                new = UNKNOWN
            else:
                new = Predicate(old.kind, old.arguments, tuple(children))
            self._predicates[id(old)] = new
        return self._predicates[id(old)]

    def _class(self, name: str) -> Predicate:
        for spelling in _spellings(name, self._dialect.cpp_namespace):
            if spelling in self._classes["types"]:
                found = self._classes["types"][spelling]
                return Predicate("dialect-type", (found,)) if found else UNKNOWN
            if spelling.startswith("mlir::") and (builtin := _BUILTIN.get(spelling.removeprefix("mlir::"))):
                return builtin
        short = name.rpartition("::")[2]
        return Predicate("trait", (short,)) if short in self._classes["interfaces"] else UNKNOWN


def _only_type(test: Predicate) -> str:
    """The text of the one type that passes a test, or ""."""
    if test.kind in ("float", "dialect-type") and test.arguments:
        return "!" * (test.kind == "dialect-type") + str(test.arguments[0])
    return test.kind if test.kind in ("index", "none") else ""
