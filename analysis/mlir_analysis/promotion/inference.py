"""The tensor type of each variable: its handle's subtype, or else what its reads and writes show."""

from functools import reduce

from ..analyses.aliases import Identity, Variable
from ..ir.diagnostic import Located
from ..ir.nodes import Op, Value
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
        self._read_with_shape: set[Variable] = set()
        self._measured: set[Variable] = set()
        """Those that an op asks the shape of."""

    def see_handle(self, variable: Variable, handle: Value, is_source: bool) -> None:
        """Notes a handle's subtype. That of the argument or op that the variable comes from is binding."""
        if subtype := subtype_of(handle.type):
            self._read_with_shape.add(variable)
            (self._declared if is_source else self._shown).setdefault(variable, {}).setdefault(subtype, handle)

    def see_access(self, variable: Variable, op: Op, how: Decomposition) -> None:
        """Notes what a read or a write shows."""
        if shown := how.shown:
            (self._shown if how.has_shape else self._elements).setdefault(variable, {}).setdefault(shown, op)
        if not how.reads:
            self._reassigned.add(variable)
        elif not how.shown:
            self._measured.add(variable)
        elif how.has_shape:
            self._read_with_shape.add(variable)

    def type_of(self, variable: Variable, obstacles: Obstacles, is_needed: bool) -> TensorType | None:
        """A type that all of a variable's values have. `is_needed` says that its first value is among them."""
        declared, shown, elements = (each.get(variable, {}) for each in (self._declared, self._shown, self._elements))
        # An assignment may give the variable another shape than the one that a gather saw.
        covered = declared or (shown | elements if variable in self._reassigned else shown or elements)
        if not covered:
            if variable.identity is not Identity.LOCAL and not obstacles.is_used(variable):
                obstacles.untyped(variable)
            return None
        type = reduce(TensorType.cover, covered)
        for other, at in (declared | shown | elements).items():
            if not type.fits(other):
                obstacles.mistyped(variable, next(iter(covered)), other, at)
        # What is assigned says nothing of the shape that the variable had before.
        is_open = variable in self._measured or variable not in self._read_with_shape
        if is_needed and is_open and not declared and variable in self._reassigned:
            return TensorType(None, type.element)
        return type
