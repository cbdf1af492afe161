"""Reads the C++ op declarations that `mlir-tblgen` generates, such as `tf_all_ops.h.inc`."""

import re
from collections.abc import Iterator
from pathlib import Path

from mlir_analysis.definitions.declarations import (
    AttributeDeclaration,
    Count,
    OpDeclaration,
    RegionDeclaration,
    SuccessorDeclaration,
    Trait,
    ValueDeclaration,
)

_CLASS = re.compile(r"^class (\w+) : public ::mlir::Op<\w+, (.*?)> \{$(.*?)^\};", re.MULTILINE | re.DOTALL)
_TRAIT = re.compile(r"::(\w+)(?:<([^<>]*)>::Impl|(::Trait))?(?:, |$)")  # `::IsTerminator`, `::HasParent<FuncOp>::Impl`
_STRUCTURE = re.compile(r"(Zero|One|N|AtLeastN|Variadic)(Operand|Result|Region|Successor)s?")
_ATTRIBUTE = re.compile(r"^  (\S+) get\w+Attr\(\) \{\n.*?::(cast|dyn_cast_or_null)<.*getProperties\(\)\.(\w+)", re.M)
_TABLEGEN_NAMES = {
    "IsTerminator": "Terminator",
    "IsCommutative": "Commutative",
    "IsIdempotent": "Idempotent",
    "IsInvolution": "Involution",
    "IsIsolatedFromAbove": "IsolatedFromAbove",
    "HasRecursiveMemoryEffects": "RecursiveMemoryEffects",
}
_NOT_DECLARED = ("OpInvariants", "OneTypedResult", "BytecodeOpInterface")


def read_header(path: Path) -> list[OpDeclaration]:
    """The ops of one generated file."""
    classes = [(name, bases, body) for name, bases, body in _CLASS.findall(path.read_text(encoding="utf-8"))]
    names = {name: re.findall(r'StringLiteral\("(.+)"\)', body)[0] for name, _, body in classes}
    return [_op(name, bases, body, names) for name, bases, body in classes]


def _op(cpp_class: str, bases: str, body: str, names: dict[str, str]) -> OpDeclaration:
    traits = _TRAIT.findall(bases)
    counts = {m[2]: (m[1], number) for name, number, _ in traits if (m := _STRUCTURE.fullmatch(name))}
    regions = {int(index): name for name, index in re.findall(r"get(\w+)\(\) \{\n.*->getRegions?\D*(\d+)", body)}
    return OpDeclaration(
        names[cpp_class],
        "signature",
        operands=_completed(_values("Operand", body), *counts["Operand"]),
        results=_completed(_values("Result", body), *counts["Result"]),
        attributes=tuple(_attributes(body)),
        regions=tuple(
            RegionDeclaration(_snake_case(regions.get(index, "")), each.count != "one")
            for index, each in enumerate(_completed([], *counts["Region"]))
        ),
        successors=tuple(
            SuccessorDeclaration("", each.count != "one") for each in _completed([], *counts["Successor"])
        ),
        traits=tuple(
            _trait(name, arguments, bool(interface), names)
            for name, arguments, interface in traits
            if not _STRUCTURE.fullmatch(name) and name not in _NOT_DECLARED
        ),
        default_dialect=None,
        cpp_class=cpp_class,
    )


def _values(kind: str, body: str) -> list[ValueDeclaration]:
    """The named operands or results, from getters whose next line is like `return getODSOperands(0);`."""
    # C++ names are in camel case, but the constant that holds an operand's index has its real name.
    spelled = {name.replace("_", "").lower(): name for name in re.findall(r"odsIndex_(\w+) =", body)}
    values = []
    for name, line in re.findall(rf" get(\w+)\(\) \{{\n(.*getODS{kind}s\(\d+\).*)", body):
        count: Count = "optional" if "auto " in line else "one" if ".begin()" in line else "variadic"
        values.append(ValueDeclaration(spelled.get(name.lower(), _snake_case(name)), count))
    return values


def _completed(named: list[ValueDeclaration], quantity: str, number: str) -> tuple[ValueDeclaration, ...]:
    """The named values if they are all that a trait such as `NOperands<2>` counts, else as many without names."""
    fixed = int(number or quantity == "One")
    has_more = quantity in ("AtLeastN", "Variadic")
    if (sum(each.count == "one" for each in named), any(each.count != "one" for each in named)) == (fixed, has_more):
        return tuple(named)
    return (ValueDeclaration(""),) * fixed + (ValueDeclaration("", "variadic"),) * has_more


def _attributes(body: str) -> Iterator[AttributeDeclaration]:
    for kind, cast, name in _ATTRIBUTE.findall(body):
        yield AttributeDeclaration(name, kind.rpartition("::")[2], optional=cast != "cast")


def _trait(name: str, written: str, is_interface: bool, names: dict[str, str]) -> Trait:
    arguments = tuple(each.strip() for each in written.split(",") if each)
    ops = tuple(names.get(each, "") for each in arguments)
    name = _TABLEGEN_NAMES.get(name, name)
    return Trait(name, "interface" if is_interface else "native", arguments, ops if all(ops) else ())


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()
