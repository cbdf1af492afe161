"""Integer arithmetic as arith and index have it, where the op and not the type says what is signed."""

import operator

from .. import arithmetic
from ..expressions import UNKNOWN, Dim
from ..facts import Fact
from ..op_facts import OpFacts, item, known, require
from . import elementwise
from .elementwise import COMPARISONS, LOGIC, logical, natural, numeric, same

_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")


def shift_left(dim: Dim, bits: Dim) -> Dim:
    """For a constant number of bits."""
    return dim * 2 ** known(bits) if bits in range(63) else UNKNOWN


def shift_right(dim: Dim, bits: Dim) -> Dim:
    """For a constant number of bits. The sign is kept."""
    return dim // 2 ** known(bits) if bits in range(63) else UNKNOWN


ADD = numeric(same, operator.add)
SUBTRACT = numeric(same, operator.sub)
MULTIPLY = numeric(same, operator.mul)
DIVIDE = numeric(same, arithmetic.truncate)
DIVIDE_UNSIGNED = numeric(same, natural(arithmetic.floor_divide))
FLOOR_DIVIDE = numeric(same, arithmetic.floor_divide)
CEIL_DIVIDE = numeric(same, arithmetic.ceil_divide)
CEIL_DIVIDE_UNSIGNED = numeric(same, natural(arithmetic.ceil_divide))
REMAINDER = numeric(same, arithmetic.remainder)
REMAINDER_UNSIGNED = numeric(same, natural(arithmetic.modulo))
MAXIMUM = numeric(same, arithmetic.maximum)
MINIMUM = numeric(same, arithmetic.minimum)
MAXIMUM_UNSIGNED = numeric(same, natural(arithmetic.maximum))
MINIMUM_UNSIGNED = numeric(same, natural(arithmetic.minimum))
ABSOLUTE = numeric(same, arithmetic.absolute)
ALIGN = numeric(same, lambda dim, unit: arithmetic.ceil_divide(dim, unit) * unit)
SHIFT_LEFT = numeric(same, shift_left)
SHIFT_RIGHT = numeric(same, shift_right)
AND = logical(same, LOGIC["and"])
OR = logical(same, LOGIC["or"])
XOR = logical(same, LOGIC["xor"])


def compare(op: OpFacts, attribute: str) -> Fact | list[Fact]:
    """The attribute is a word such as `slt`, or its number."""
    number = op.attribute(attribute)
    predicate = item(_PREDICATES, number) if isinstance(number, int) else op.word(attribute)
    require(predicate in _PREDICATES)
    scalar = COMPARISONS[predicate[-2:]]
    if predicate[0] == "s" and _is_from_truth(op):
        return Fact(op[0].shape)
    return same(natural(scalar) if predicate[0] == "u" else scalar)(op)


def _is_from_truth(op: OpFacts) -> bool:
    """As a signed number, true is -1."""
    return op.operand_type(0).bits == 1


def signed_cast(op: OpFacts) -> Fact:
    """To another width, extending the sign."""
    return Fact(op[0].shape) if _is_from_truth(op) or op.result.bits == 1 else elementwise.convert(op)


def unsigned_cast(op: OpFacts) -> Fact:
    """To another width, extending with zeros."""
    adds_zeros = op.result.bits > op.operand_type(0).bits or not op.operand_type(0).bits
    keeps_value = not adds_zeros or all(map(arithmetic.is_size, op[0].contents or ()))
    return elementwise.convert(op) if keeps_value and op.result.bits != 1 else Fact(op[0].shape)


def assertion(op: OpFacts) -> list[Fact]:
    """The run ends unless the operand is true."""
    op.assert_true(op.scalar(0))
    return []
