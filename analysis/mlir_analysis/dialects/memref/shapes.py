"""The shape rules that only the memref dialect has."""

from ...analyses.shapes import affine
from ...analyses.shapes.clauses import Clause, Clauses
from ...analyses.shapes.facts import NOTHING, Fact
from ...analyses.shapes.op_facts import OpFacts, UnknownError, require
from ...analyses.shapes.rules import layout, sizes

REINTERPRET_CLAUSES = Clauses(static_sizes="sizes", static_strides="strides")
TRANSPOSE_CLAUSES = Clauses(permutation=Clause(skip=1), axes=Clause())
"""The custom form writes the map as two lists, `(i, j) -> (j, i)`."""


def reinterpret_cast(op: OpFacts) -> Fact:
    """The sizes are given outright."""
    return Fact(tuple(sizes.mixed_lists(op, "static_sizes", "static_strides")[0]))


def transpose(op: OpFacts) -> Fact:
    """The permutation is an affine map."""
    axes, permuted = op.attribute("axes"), op.attribute("permutation")
    if op.form.generic:
        return Fact(tuple(affine.apply(permuted, op.shape(0))))
    if not isinstance(axes, tuple) or not isinstance(permuted, tuple):
        raise UnknownError
    require(set(permuted) <= set(axes))
    return layout.transpose(op[0], [axes.index(name) for name in permuted])


def strided_metadata(op: OpFacts) -> list[Fact]:
    """The sizes follow the base and the offset."""
    return [NOTHING, NOTHING, *map(layout.scalar, op.shape(0))]
