"""What we know of each dialect, as data. Any other dialect is read by MLIR's conventions alone."""

from importlib import import_module

from ..syntax.op_syntax import SyntaxTable
from .builtin import BARE_NAMES
from .dialect import Dialect, Flow, by_full_name

_FILES = "affine arith builtin emitc gpu hlo iree linalg llvm memref scf shape symbols tensor tf transform vector"

DIALECTS: list[Dialect] = [each for name in _FILES.split() for each in import_module(f"{__name__}.{name}").DIALECTS]

SYNTAX = SyntaxTable(
    {name: entry for dialect in DIALECTS for name, entry in by_full_name(dialect.name, dialect.syntax).items()},
    BARE_NAMES,
    {dialect.name: frozenset(dialect.statements.split()) for dialect in DIALECTS if dialect.statements is not None},
    {
        name: defines
        for dialect in DIALECTS
        for name, defines in by_full_name(dialect.name, {dialect.defines: True, dialect.refers: False}).items()
    },
)
FLOW: dict[str, Flow] = {
    name: entry for dialect in DIALECTS for name, entry in by_full_name(dialect.name, dialect.flow).items()
}
