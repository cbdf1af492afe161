"""What we know of each dialect, as data. Any other dialect is read by MLIR's conventions alone."""

from ..syntax.op_syntax import SyntaxTable
from . import (
    affine,
    arith,
    builtin,
    gpu,
    hlo,
    iree,
    linalg,
    llvm,
    memref,
    scf,
    shape,
    tensor,
    tf,
    tf_forms,
    transform,
    vector,
)
from .dialect import Dialect, Flow, by_full_name

DIALECTS: list[Dialect] = [
    dialect
    for module in (
        affine, arith, builtin, gpu, hlo, iree, linalg, llvm, memref, scf, shape, tensor, tf, tf_forms, transform, vector
    )
    for dialect in module.DIALECTS
]  # fmt: skip

SYNTAX = SyntaxTable(
    {name: entry for dialect in DIALECTS for name, entry in by_full_name(dialect.name, dialect.syntax).items()},
    builtin.BARE_NAMES,
)
FLOW: dict[str, Flow] = {
    name: entry for dialect in DIALECTS for name, entry in by_full_name(dialect.name, dialect.flow).items()
}
