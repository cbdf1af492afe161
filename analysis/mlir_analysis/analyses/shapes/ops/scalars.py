"""arith, math, index, affine and shape: the dialects that work sizes out."""

import operator
import re
from collections.abc import Callable
from functools import reduce

from .. import affine, arithmetic
from ..expressions import UNKNOWN, Dim, product
from ..facts import Fact
from ..op_facts import OpFacts, Rule, axis_in, integer, item, known, require
from ..rules import elementwise, layout, slicing
from ..rules.elementwise import COMPARISONS, LOGIC, logical, natural, numeric, same

_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")

# By arith's name, then index's.
_INTEGER: dict[str, elementwise.Scalar] = {
    "addi add": operator.add,
    "subi sub": operator.sub,
    "muli mul": operator.mul,
    "divsi divs": arithmetic.truncate,
    "divui divu": natural(arithmetic.floor_divide),
    "floordivsi floordivs": arithmetic.floor_divide,
    "ceildivsi ceildivs": arithmetic.ceil_divide,
    "ceildivui ceildivu": natural(arithmetic.ceil_divide),
    "remsi rems": arithmetic.remainder,
    "remui remu": natural(arithmetic.modulo),
    "maxsi maxs": arithmetic.maximum,
    "minsi mins": arithmetic.minimum,
    "maxui maxu": natural(arithmetic.maximum),
    "minui minu": natural(arithmetic.minimum),
    "shli shl": lambda a, bits: a * 2 ** known(bits) if bits in range(63) else UNKNOWN,
    "shrsi shrs": lambda a, bits: a // 2 ** known(bits) if bits in range(63) else UNKNOWN,
}


def _compare(op: OpFacts) -> Fact | list[Fact]:
    word = re.search(rf"\b({'|'.join(_PREDICATES)})\b", op.form.text)
    predicate = word[1] if word else item(_PREDICATES, op.number("predicate"))
    scalar = COMPARISONS[predicate[-2:]]
    if predicate[0] == "s" and _is_from_truth(op):
        return Fact(op[0].shape)
    return same(natural(scalar) if predicate[0] == "u" else scalar)(op)


def _is_from_truth(op: OpFacts) -> bool:
    """As a signed number, true is -1."""
    return op.operand_type(0).bits == 1


def _signed_cast(op: OpFacts) -> Fact:
    return Fact(op[0].shape) if _is_from_truth(op) or op.result.bits == 1 else elementwise.convert(op)


def _unsigned_cast(op: OpFacts) -> Fact | list[Fact]:
    is_natural = all(map(arithmetic.is_size, op[0].contents or ()))
    return elementwise.convert(op) if is_natural and op.result.bits != 1 else Fact(op[0].shape)


def _affine(combine: Callable[[Dim, Dim], Dim]) -> Rule:
    def rule(op: OpFacts) -> Fact:
        results = affine.apply(op.search(affine.MAP), op.scalars())
        return layout.scalar(reduce(combine, results[1:], item(results, 0)))

    return rule


def _const_shape(op: OpFacts) -> Fact:
    if op.form.generic:
        return layout.vector(op.numbers("shape"))
    return layout.vector([integer(size) for size in op.search(r"\[([\d\s,]*)\]")[1].replace(",", " ").split()])


def _extent(sizes: tuple[Dim, ...], index: Dim) -> Fact:
    return slicing.element(layout.vector(sizes), [index])


def _split_at(op: OpFacts) -> list[Fact]:
    sizes, index = op.contents(0), op.constant(1)
    index = index if index == len(sizes) else axis_in(index, len(sizes))
    return [layout.vector(sizes[:index]), layout.vector(sizes[index:])]


def _shapes_equal(op: OpFacts) -> Fact:
    require(op.facts)
    first, *others = map(op.contents, range(len(op.facts)))
    if any(len(other) != len(first) for other in others):
        return layout.scalar(0)
    return layout.scalar(product(test for other in others for test in map(arithmetic.equal, first, other)))


def _broadcast(op: OpFacts) -> Fact:
    return layout.vector(elementwise.broadcast_shapes([op.contents(operand) for operand in range(len(op.facts))]))


def dimension(op: OpFacts) -> Fact:
    """The size of the first operand along the axis that the second holds."""
    return _extent(op.shape(0), op.scalar(1))


def rank(op: OpFacts) -> Fact:
    """The rank of the first operand."""
    return layout.scalar(len(op.shape(0)))


_SHARED: dict[str, Rule] = {
    **{names: numeric(same, scalar) for names, scalar in _INTEGER.items()},
    "andi and": logical(same, LOGIC["and"]),
    "ori or": logical(same, LOGIC["or"]),
    "xori xor": logical(same, LOGIC["xor"]),
    "constant bool.constant": layout.constant,
    "cmpi cmp": _compare,
    "select": elementwise.same_or_scalar(arithmetic.select, 0),
    "index_cast extsi trunci casts": _signed_cast,
    "index_castui extui castu": _unsigned_cast,
}

RULES: dict[str, dict[str, Rule]] = {
    "arith": {"*": same(), "scaling_extf scaling_truncf": elementwise.like(), **_SHARED},
    "index": _SHARED,
    "math": {"*": same(), "absi": numeric(same, arithmetic.absolute)},
    "affine": {"apply min": _affine(arithmetic.minimum), "max": _affine(arithmetic.maximum)},
    "shape": {
        "shape_of": lambda op: layout.shape_of(op[0]),
        "const_shape": _const_shape,
        "const_size": layout.constant,
        "from_extents": lambda op: layout.vector(op.scalars()),
        "to_extent_tensor from_extent_tensor value_as_shape index_to_size size_to_index any meet": elementwise.forward,
        "get_extent": lambda op: _extent(op.contents(0), op.scalar(1)),
        "dim": dimension,
        "rank": lambda op: layout.scalar(op.shape(0, 1)[0]),
        "num_elements": lambda op: layout.scalar(product(op.contents(0))),
        "add": same(operator.add),
        "mul": same(operator.mul),
        "div": same(arithmetic.floor_divide),
        "max": same(arithmetic.maximum),
        "min": same(arithmetic.minimum),
        "concat": lambda op: layout.vector(op.contents(0) + op.contents(1)),
        "split_at": _split_at,
        "shape_eq": _shapes_equal,
        "broadcast": _broadcast,
    },
}
