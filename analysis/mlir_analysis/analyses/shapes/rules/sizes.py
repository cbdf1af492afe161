"""Ops that take sizes as scalar operands, or as lists of constants and operands: those of tensors and of buffers."""

from collections.abc import Sequence

from ....attributes import DYNAMIC, integers_of
from ..clauses import Clause, Clauses
from ..expressions import UNKNOWN, Dim, product
from ..facts import MAX_RANK, Fact, Shape
from ..op_facts import OpFacts, UnknownError, item, ranked, require
from . import layout, slicing

SLICE_CLAUSES = Clauses(static_offsets=Clause(), static_sizes=Clause(skip=1), static_strides=Clause(skip=2))
"""`%x[0, %i] [4, %n] [1, 1]`"""
GROUP_CLAUSES = Clauses(reassociation=Clause(), static_output_shape="output_shape")
"""`%x [[0, 1], [2]] output_shape [%n, 4, 8]`"""


def mixed_lists(op: OpFacts, *names: str) -> list[list[Dim]]:
    """Lists of constants, in which each `DYNAMIC` stands for the next of the op's last operands."""
    static = [op.numbers(name) for name in names]
    count = sum(numbers.count(DYNAMIC) for numbers in static)
    require(count <= len(op.facts))
    operands = iter(op.scalars(len(op.facts) - count))
    return [[next(operands) if each == DYNAMIC else each for each in numbers] for numbers in static]


def with_sizes(written: Shape, sizes: Sequence[Dim]) -> Shape:
    """Each `?` of a type's shape takes the next of the sizes."""
    require(written.count(UNKNOWN) <= len(sizes))
    rest = iter(sizes)
    return tuple(next(rest) if dim is UNKNOWN else dim for dim in written)


def allocated(op: OpFacts, first: int = 0) -> Fact:
    """Each `?` of the result takes the next operand, from the `first` on."""
    return Fact(with_sizes(ranked(op.result.fact), op.scalars(first)))


def extent(sizes: Shape, index: Dim) -> Fact:
    """One of some sizes, as a scalar."""
    return slicing.element(layout.vector(sizes), [index])


def dimension(op: OpFacts) -> Fact:
    """The size of the first operand along the axis that the second holds."""
    return extent(op.shape(0), op.scalar(1))


def rank(op: OpFacts) -> Fact:
    """The rank of the first operand."""
    return layout.scalar(len(op.shape(0)))


def reshape(op: OpFacts) -> Fact:
    """The second operand holds the new shape."""
    return layout.reshape(op[0], op.contents(1))


def extract_slice(op: OpFacts) -> Fact:
    """The result may leave out dimensions whose size is written as 1."""
    offsets, sizes, strides = mixed_lists(op, "static_offsets", "static_sizes", "static_strides")
    written = ranked(op.result.fact)
    contents = slicing.window(op[0], offsets, sizes, strides).contents
    if len(written) == len(sizes):
        return Fact(tuple(sizes), contents)
    # An operand's `?` stays, whatever its value is known to be.
    open_sizes = [size for size, static in zip(sizes, op.numbers("static_sizes"), strict=True) if static == DYNAMIC]
    return Fact(with_sizes(written, open_sizes), contents)


def _groups(op: OpFacts) -> list[list[int]]:
    """The axes that go together."""
    if not isinstance(groups := op.attribute("reassociation"), tuple):
        raise UnknownError
    return [integers_of(group, MAX_RANK) or [] for group in groups]


def collapse(op: OpFacts) -> Fact:
    """Each group of axes becomes one."""
    return Fact(tuple(product(op.dim(0, axis) for axis in group) for group in _groups(op)), op[0].contents)


def expand(op: OpFacts) -> Fact:
    """Each axis becomes a group. Before 2024 there was no `output_shape`, and a group had at most one `?`."""
    if op.has("static_output_shape"):
        return Fact(tuple(mixed_lists(op, "static_output_shape")[0]), op[0].contents)
    written = ranked(op.result.fact)
    pieces = [
        layout.reshape_inferring(Fact((size,)), [item(written, axis) for axis in group])
        for size, group in zip(op.shape(0, len(_groups(op))), _groups(op), strict=True)
    ]
    return Fact(tuple(dim for piece in pieces for dim in ranked(piece)) or written, op[0].contents)


def packed(op: OpFacts) -> Fact:
    """`pack` and `unpack` give the shape of their destination, which the custom form writes last."""
    return Fact(op[1 if op.form.generic else -1].shape)
