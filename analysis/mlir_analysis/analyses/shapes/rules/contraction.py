"""Ops that sum over dimensions: reductions, matrix products and einsum."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce as fold

from ..expressions import Dim
from ..facts import Fact, Shape
from ..op_facts import MismatchError, OpFacts, axis_in, counted, item, ranked, require, same_length, unknowns
from .elementwise import broadcast_dims, broadcast_shapes

_CONTRACTED = "The contracted dimensions"


def reduce(
    fact: Fact,
    axes: Iterable[int],
    keeps: bool = False,
    combine: Callable[[Dim, Dim], Dim] | None = None,
    start: Dim | None = None,
) -> Fact:
    """Contents are followed where they come to one element."""
    before = ranked(fact)
    gone = {axis_in(axis, len(before)) for axis in axes}
    shape = tuple(1 if axis in gone else dim for axis, dim in enumerate(before) if keeps or axis not in gone)
    if not combine or fact.contents is None or any(dim != 1 for dim in shape):
        return Fact(shape)
    elements = fact.contents if start is None else (start, *fact.contents)
    return Fact(shape, (fold(combine, elements),) if elements else None)


def dot_general(op: OpFacts, batch: Sequence[Sequence[int]], contracted: Sequence[Sequence[int]]) -> Fact:
    """Each pair is the left operand's axes, and the right one's."""
    left, right = op.shape(0), op.shape(1)
    for pair in batch, contracted:
        same_length(*counted(pair, 2))
    shape = [op.same((item(left, a), item(right, b)), "Batch dimensions") for a, b in zip(*batch, strict=True)]
    for a, b in zip(*contracted, strict=True):
        op.same((item(left, a), item(right, b)), _CONTRACTED)
    for side, dims in enumerate((left, right)):
        shape += [dim for axis, dim in enumerate(dims) if axis not in (*batch[side], *contracted[side])]
    return Fact(tuple(shape))


def matmul(op: OpFacts, left: Shape, right: Shape, flips_left: bool = False, flips_right: bool = False) -> Fact:
    """Leading dimensions broadcast."""
    require(len(left) >= 2 and len(right) >= 2)
    rows, inner = (left[-1], left[-2]) if flips_left else left[-2:]
    other, columns = (right[-1], right[-2]) if flips_right else right[-2:]
    op.same((inner, other), _CONTRACTED)
    return Fact((*broadcast_shapes([left[:-2], right[:-2]]), rows, columns))


def einsum(op: OpFacts, equation: str, broadcasts: bool = False) -> Fact:
    """What `...` stands for always broadcasts. In PyTorch and ONNX, so do the dimensions that share a label."""
    inputs, arrow, output = "".join(equation.split()).replace("...", ".").partition("->")
    if not arrow:
        unrepeated = "".join(sorted(label for label in inputs if label.isalpha() and inputs.count(label) == 1))
        output = f".{unrepeated}" if "." in inputs else unrepeated
    require(all(label == "." or (label.isalpha() and label in inputs) for label in output))
    same_length(inputs.split(","), op.facts)
    dims: dict[str, list[Dim]] = {}
    spread: list[Shape] = []
    for labels, fact in zip(inputs.split(","), op.facts, strict=True):
        head, dots, tail = labels.partition(".")
        shape = ranked(fact) if dots or fact.shape is not None else unknowns(len(labels))
        if (extra := len(shape) - len(head + tail)) < 0 or (extra and not dots):
            raise MismatchError(
                "An operand has rank {}, but the equation gives it {} labels", len(shape), len(head + tail)
            )
        spread.append(shape[len(head) :][:extra])
        for label, dim in zip(head + tail, shape[: len(head)] + shape[len(head) + extra :], strict=True):
            dims.setdefault(label, []).append(dim)
    sizes = {
        label: (broadcast_dims(each) if broadcasts else op.same(each, f"The dimensions labelled {label}"),)
        for label, each in dims.items()
        if label.isalpha()
    }
    return Fact(tuple(dim for label in output for dim in (broadcast_shapes(spread) if label == "." else sizes[label])))
