"""The `shape` and `contents` fields of `mlir-lens facts`."""

from typing import Any

from ...incremental.analysis import Analysis
from ...ir.change import Change
from ...ir.chunk import Chunk
from ...ir.nodes import Value
from . import Shapes
from .empty_inputs import EmptyInputs
from .expressions import Expr
from .facts import Fact, Shape, type_facts
from .naming import qualified
from .printing import Printer

_PRINTER = Printer(qualified, as_python=True)


class _Exact(Analysis):
    """Holds a chunk's `EmptyInputs` until the next edit."""

    _cases: EmptyInputs | None = None

    def update(self, change: Change) -> None:
        self._cases = None

    def advance(self, deadline: float) -> bool:
        return True

    def fact(self, value: Value) -> Fact:
        self._cases = self._cases or EmptyInputs(self.chunk.solved(Shapes))
        return self._cases.exact(value)


def shape_fields(value: Value, chunk: Chunk) -> dict[str, Any]:
    """`shape` is for shaped types, and `contents` for what can carry sizes."""
    type = type_facts(value)
    fact = type.fact if type.is_closed else chunk.solved(_Exact).fact(value)
    fields = {"shape": None if fact.shape is None else _listed(fact.shape)} if type.is_shaped else {}
    return fields if fact.contents is None else fields | {"contents": _listed(fact.contents)}


def _listed(dims: Shape) -> list[int | str]:
    return [_PRINTER.text(dim) if isinstance(dim, Expr) else dim for dim in dims]
