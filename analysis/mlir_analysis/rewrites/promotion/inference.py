"""The tensor type of each variable: its handle's subtype, or else what its reads and writes show."""

from functools import reduce

from ...analyses.aliases import Kind, Variable
from ...ir.diagnostic import Located
from ...ir.nodes import Op, Value
from .decompositions import Decomposition
from .obstacles import Obstacles
from .tensor_types import TensorType, subtype_of

_Shown = dict[Variable, dict[TensorType, Located]]


class Inference:
    """Gathers the types that handles and accesses give each variable."""

    def __init__(self) -> None:
        self._declared: _Shown = {}
        self._shown: _Shown = {}
        self._elements: _Shown = {}
        """From ops that show the element type alone."""
        self._reassigned: set[Variable] = set()

    def see_handle(self, variable: Variable, handle: Value, is_source: bool) -> None:
        if subtype := subtype_of(handle.type):
            (self._declared if is_source else self._shown).setdefault(variable, {}).setdefault(subtype, handle)

    def see_access(self, variable: Variable, op: Op, how: Decomposition) -> None:
        if shown := how.shown:
            (self._shown if how.has_shape else self._elements).setdefault(variable, {}).setdefault(shown, op)
        if not how.reads:
            self._reassigned.add(variable)

    def type_of(self, variable: Variable, obstacles: Obstacles) -> TensorType | None:
        declared, shown, elements = (each.get(variable, {}) for each in (self._declared, self._shown, self._elements))
        # An assignment may give the variable another shape than the one that a gather saw.
        covered = declared or (shown | elements if variable in self._reassigned else shown or elements)
        if not covered:
            if variable.kind is not Kind.LOCAL and not obstacles.is_used(variable):
                obstacles.untyped(variable)
            return None
        type = reduce(TensorType.cover, covered)
        for other, at in (declared | shown | elements).items():
            if not type.fits(other):
                obstacles.mistyped(variable, next(iter(covered)), other, at)
        return type
