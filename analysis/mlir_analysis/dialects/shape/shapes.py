"""The shape rules of the shape dialect, whose values are shapes and sizes."""

from ...analyses.shapes import arithmetic
from ...analyses.shapes.expressions import product
from ...analyses.shapes.facts import Fact
from ...analyses.shapes.op_facts import OpFacts, axis_in, require
from ...analyses.shapes.rules import elementwise, layout, sizes


def shape_of(op: OpFacts) -> Fact:
    """The operand's shape, as a value."""
    return layout.shape_of(op[0])


def const_shape(op: OpFacts) -> Fact:
    """A shape that is written out."""
    return layout.vector(op.numbers("shape"))


def from_extents(op: OpFacts) -> Fact:
    """Each operand is a size."""
    return layout.vector(op.scalars())


def get_extent(op: OpFacts) -> Fact:
    """One size of a shape."""
    return sizes.extent(op.contents(0), op.scalar(1))


def rank(op: OpFacts) -> Fact:
    """The length of a shape."""
    return layout.scalar(op.shape(0, 1)[0])


def num_elements(op: OpFacts) -> Fact:
    """The product of a shape's sizes."""
    return layout.scalar(product(op.contents(0)))


def concat(op: OpFacts) -> Fact:
    """One shape, then another."""
    return layout.vector(op.contents(0) + op.contents(1))


def split_at(op: OpFacts) -> list[Fact]:
    """The sizes before an index, and the rest."""
    shape, index = op.contents(0), op.constant(1)
    index = index if index == len(shape) else axis_in(index, len(shape))
    return [layout.vector(shape[:index]), layout.vector(shape[index:])]


def shapes_equal(op: OpFacts) -> Fact:
    """Whether all the operands are one shape."""
    require(op.facts)
    first, *others = map(op.contents, range(len(op.facts)))
    if any(len(other) != len(first) for other in others):
        return layout.scalar(0)
    return layout.scalar(product(test for other in others for test in map(arithmetic.equal, first, other)))


def broadcast(op: OpFacts) -> Fact:
    """The shape that the operands broadcast to."""
    return layout.vector(elementwise.broadcast_shapes([op.contents(operand) for operand in range(len(op.facts))]))
