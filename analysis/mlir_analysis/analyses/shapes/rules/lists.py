"""Tensor lists. A list's parts are its length, the shape it was made for, and that of the tensors put in it."""

from typing import NamedTuple

from ..arithmetic import differ, is_size
from ..expressions import UNKNOWN, Dim
from ..facts import NOTHING, Fact, join
from ..op_facts import ranked

_ANY_DEPTH = 1 << 30


class TensorList(NamedTuple):
    """What is known of a list: its length, the element shape it was made for, and that of what is stored in it."""

    length: Dim
    wanted: Fact
    stored: Fact | None
    """None while nothing is."""

    @property
    def fact(self) -> Fact:
        """The fact of the variant that holds the list."""
        return Fact((), None, (Fact((self.length,)), self.wanted, self.stored))

    def element(self, wanted: Fact = NOTHING) -> Fact:
        """The shape of a tensor that is taken out. One that was never set is zeros, of the shape that is `wanted`."""
        shapes = [each.shape for each in (self.stored, self.wanted, wanted) if each and each.shape is not None]
        if len(set(map(len, shapes))) != 1:
            return NOTHING
        columns = zip(*shapes, strict=True)
        return Fact(tuple(_agreed([dim for dim in dims if dim is not UNKNOWN]) for dims in columns))

    def stacked(self, wanted: Fact, count: Dim) -> Fact:
        """The shape of `count` elements, stacked."""
        return Fact((count, *ranked(self.element(wanted))))

    def storing(self, tensor: Fact, length: Dim) -> Fact:
        """The list once a tensor is put in it, with its new length."""
        new = Fact(tensor.shape)
        return TensorList(length, self.wanted, join([self.stored, new], _ANY_DEPTH) if self.stored else new).fact


def _agreed(dims: list[Dim]) -> Dim:
    """A constant comes first: it holds even where the loop that stores the tensors runs no times."""
    if not dims or any(differ(dims[0], other) for other in dims[1:]):
        return UNKNOWN
    return next((dim for dim in dims if isinstance(dim, int)), dims[0])


def tensor_list(fact: Fact) -> TensorList:
    """The list that a variant holds. The inverse of `TensorList.fact`."""
    match fact.parts:
        case (Fact((length,)), Fact() as wanted, stored):
            return TensorList(length, wanted, stored)
    return TensorList(UNKNOWN, NOTHING, NOTHING)


def partial_shape(operand: Fact) -> Fact:
    """From a shape operand in which -1 stands for any size, and a scalar for any rank."""
    if operand.contents is None or operand.shape == ():
        return NOTHING
    return Fact(tuple(dim if is_size(dim) else UNKNOWN for dim in operand.contents))
