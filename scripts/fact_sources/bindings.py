"""Reads the Python bindings that `mlir-tblgen` generates, such as `_stablehlo_ops_gen.py`, without running them."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from mlir_analysis.definitions.declarations import (
    AttributeDeclaration,
    Count,
    OpDeclaration,
    RegionDeclaration,
    SuccessorDeclaration,
    ValueDeclaration,
)

_SEGMENTS: dict[int, Count] = {1: "one", 0: "optional", -1: "variadic"}


def read_bindings(path: Path) -> Iterator[OpDeclaration]:
    """The ops of one generated file."""
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.ClassDef) and any(ast.unparse(base).endswith("OpView") for base in node.bases):
            yield _op(node)


def _op(node: ast.ClassDef) -> OpDeclaration:
    constants = {
        ast.unparse(each.targets[0]): ast.literal_eval(each.value) for each in node.body if isinstance(each, ast.Assign)
    }
    methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
    getters = [
        (each.name.removesuffix("_"), ast.unparse(each.returns) if each.returns else "", ast.unparse(each))
        for each in methods
        if any(ast.unparse(decorator).endswith("property") for decorator in each.decorator_list)
    ]
    builder = next((ast.unparse(each) for each in methods if each.name == "__init__"), "")
    operands = _values("operands", getters, builder, constants.get("_ODS_OPERAND_SEGMENTS"))
    results = _values("results", getters, builder, constants.get("_ODS_RESULT_SEGMENTS"))
    if not results and "results: _Optional" in builder:  # They are inferred and have no names, so no trace is left.
        results = (ValueDeclaration("", "variadic"),)
    return OpDeclaration(
        constants["OPERATION_NAME"],
        # Only the builder shows values that have no name, and successors.
        "signature" if builder else "name",
        operands=operands,
        results=results,
        attributes=tuple(_attributes(getters, builder)),
        regions=_regions(getters, *constants["_ODS_REGIONS"]),
        successors=tuple(
            SuccessorDeclaration(name.removesuffix("_"), verb == "extend")
            for verb, name in re.findall(r"_ods_successors\.(append|extend)\((\w+)\)", builder)
        ),
        default_dialect=None,
        cpp_class=node.name,
    )


def _values(
    kind: str, getters: list[tuple[str, str, str]], builder: str, sizes: list[int] | None
) -> tuple[ValueDeclaration, ...]:
    """Operands or results, from the properties that get them, or from the builder if some have no name."""
    # `operands.append(lhs)`, `operands.extend(_get_op_results_or_values(inputs))`, or either under `if x is not None:`
    added = re.findall(rf"(is not None:\s*)?\b{kind}\.(append|extend)\((?:\w+\()?(\w+)\)", builder)
    found: list[tuple[str, Count]] = [
        (name, "variadic" if verb == "extend" else "optional" if guard else "one") for guard, verb, name in added
    ]
    named: list[tuple[str, Count]] = [
        (name, "variadic" if "List" in returns else "optional" if "Optional" in returns else "one")
        for name, returns, code in getters
        if f"self.operation.{kind}" in code
    ]
    found = named if len(named) >= len(found) else found
    if sizes and len(sizes) == len(found):
        found = [(name, _SEGMENTS[size]) for (name, _), size in zip(found, sizes, strict=True)]
    return tuple(
        ValueDeclaration("" if name.startswith("_gen_") else name.removesuffix("_"), count) for name, count in found
    )


def _attributes(getters: list[tuple[str, str, str]], builder: str) -> Iterator[AttributeDeclaration]:
    for _, returns, code in getters:
        match = re.search(r"attributes\['(\w+)'\]|'(\w+)' in self\.operation\.attributes", code)
        if match and not re.search(r"self\.operation\.(operands|results)", code):
            name = match[1] or match[2]
            kind = "UnitAttr" if returns == "bool" else returns.rstrip("]").rpartition(".")[2]
            # Without a builder, nothing shows whether it has a default.
            is_required = re.search(rf"\n    attributes\['{name}'\] =", builder)
            yield AttributeDeclaration(name, "" if kind == "Attribute" else kind, optional=not is_required)


def _regions(getters: list[tuple[str, str, str]], fixed: int, has_no_more: bool) -> tuple[RegionDeclaration, ...]:
    names = {int(m[1]): name for name, _, code in getters if (m := re.search(r"self\.regions\[(\d+)", code))}
    return tuple(RegionDeclaration(names.get(index, ""), index == fixed) for index in range(fixed + (not has_no_more)))
