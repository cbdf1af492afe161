"""Reads op classes that are written with xDSL's IRDL, as LiteRT has for the commonest ops of TensorFlow Lite."""

import re
from collections.abc import Iterator
from pathlib import Path

from mlir_analysis.definitions.declarations import AttributeDeclaration, Count, OpDeclaration, ValueDeclaration

_NAME = re.compile(r'^  name = "([\w.]+)"', re.MULTILINE)
_MEMBER = re.compile(
    r"^  (\w+) = irdl\.(opt_|var_|)(operand|result|attr)_def\(", re.MULTILINE
)  # `x = irdl.result_def(`
_COUNTS: dict[str, Count] = {"": "one", "opt_": "optional", "var_": "variadic"}


def read_classes(path: Path) -> Iterator[OpDeclaration]:
    """The ops of one file. They are written by hand and not generated from definitions, so are for display alone."""
    for body in path.read_text(encoding="utf-8").split("\nclass ")[1:]:
        if name := _NAME.search(body):
            members = _MEMBER.findall(body)
            operands, results = (
                tuple(ValueDeclaration(member, _COUNTS[count]) for member, count, kind in members if kind == wanted)
                for wanted in ("operand", "result")
            )
            attributes = tuple(AttributeDeclaration(each, optional=True) for each, _, kind in members if kind == "attr")
            yield OpDeclaration(name[1], "name", operands=operands, results=results, attributes=attributes)
