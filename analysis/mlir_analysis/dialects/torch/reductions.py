"""Shape rules for ATen's reductions, matrix products, attention and losses."""

import operator

from ...analyses.shapes import arithmetic
from ...analyses.shapes.facts import Fact
from ...analyses.shapes.op_facts import OpFacts, Rule, require
from ...analyses.shapes.rules import axes, contraction, layers
from ...analyses.shapes.rules.elementwise import Scalar, broadcast_shapes
from .operands import aten, flag, is_none, members, string

_NO_REDUCTION = 0
"""A loss's `reduction`. The others are the mean and the sum."""


def _reduce(dims: int, keepdim: int, combine: Scalar | None = None) -> Rule:
    """The numbers of the operands that give the axes and `keepdim`. `None` or an empty list means every axis."""

    def rule(op: OpFacts) -> Fact:
        if not (shape := op.shape(0)):
            return Fact(())
        given = [] if is_none(op, dims) else op.constants(dims)
        return contraction.reduce(op[0], given or range(len(shape)), flag(op, keepdim), combine)

    return rule


def _reduce_listed(op: OpFacts) -> Fact | list[Fact]:
    """For these, an empty list means no axis."""
    return _reduce(1, 2)(op) if is_none(op, 1) or op.constants(1) else Fact(op.shape(0))


def _reduce_primitive(op: OpFacts) -> Fact:
    """PyTorch's own implementations disagree on what an empty list means here."""
    require(op.constants(1))
    return contraction.reduce(op[0], op.constants(1))


def _whole(combine: Scalar) -> Rule:
    return lambda op: contraction.reduce(op[0], range(len(op.shape(0))), False, combine)


def _product(first: int, left_rank: int, right_rank: int) -> Rule:
    """Of two operands of fixed ranks, from the `first` on. A batch dimension does not broadcast."""

    def rule(op: OpFacts) -> Fact:
        left, right = op.shape(first, left_rank), op.shape(first + 1, right_rank)
        if left_rank < 3:
            return layers.matmul(op, left, right)
        batch = op.same((left[0], right[0]), "Batch dimensions")
        return layers.matmul(op, (batch, *left[1:]), (batch, *right[1:]))

    return rule


def _attention(op: OpFacts, is_grouped: bool) -> Fact:
    """With grouped queries, the keys and the values have fewer heads."""
    query, key, value = (op.shape(operand) for operand in range(3))
    if is_grouped:
        require(min(map(len, (query, key, value))) >= 3)
        key, value = ((*each[:-3], query[-3], *each[-2:]) for each in (key, value))
    scores = contraction.matmul(op, query, key, flips_right=True)
    return contraction.matmul(op, scores.shape or (), value)


def _fused_attention(op: OpFacts) -> list[Fact]:
    """The other results differ from one kernel to the next."""
    return [_attention(op, is_grouped=True)]


def _cpu_attention(op: OpFacts) -> list[Fact]:
    result = _attention(op, is_grouped=True)
    return [result, Fact((result.shape or ())[:-1])]


def _loss(reduction: int) -> Rule:
    """Of a prediction and a target that broadcast."""
    return lambda op: Fact(
        broadcast_shapes([op.shape(0), op.shape(1)]) if op.constant(reduction) == _NO_REDUCTION else ()
    )


def _class_loss(op: OpFacts) -> list[Fact]:
    """The classes are along axis 1, or along the only one."""
    if op.constant(3) != _NO_REDUCTION:
        return [Fact(()), Fact(())]
    return [Fact(axes.without(op.shape(0), min(1, len(op.shape(0)) - 1))), Fact(())]


def _cosine_similarity(op: OpFacts) -> Fact:
    return Fact(axes.without(broadcast_shapes([op.shape(0), op.shape(1)]), op.constant(2)))


def _distances(op: OpFacts) -> Fact:
    """Between each row of one operand and each row of the other."""
    return contraction.matmul(op, op.shape(0), op.shape(1), flips_right=True)


RULES: dict[str, Rule] = {
    "aten.sum.dim_IntList": _reduce(1, 2, operator.add),
    "aten.prod.dim_int": _reduce(1, 2, operator.mul),
    aten("all.dim amax amin aminmax any.dim argmax argmin max.dim median.dim min.dim"): _reduce(1, 2),
    aten("frobenius_norm.dim logsumexp mean.dim"): _reduce(1, 2),
    aten("std.dim std.correction std_mean.correction var.dim var.correction var_mean.dim var_mean.correction"): _reduce(
        1, 3
    ),
    aten("kthvalue linalg_norm linalg_vector_norm norm.ScalarOpt_dim"): _reduce(2, 3),
    aten("all.dims any.dims"): _reduce_listed,
    "aten.sum": _whole(operator.add),
    "aten.prod": _whole(operator.mul),
    "aten.max": _whole(arithmetic.maximum),
    "aten.min": _whole(arithmetic.minimum),
    aten("all any mean median norm.Scalar std trace var var_mean"): lambda op: Fact(()),
    "prims.sum prims.prod prims.var": _reduce_primitive,
    "aten.matmul": lambda op: layers.matmul(op, op.shape(0), op.shape(1)),
    "aten.linear": lambda op: layers.matmul(op, op.shape(0), op.shape(1)[::-1]),
    aten("mm _int_mm _scaled_mm"): _product(0, 2, 2),
    "aten.addmm": _product(1, 2, 2),
    "aten.bmm": _product(0, 3, 3),
    "aten.baddbmm": _product(1, 3, 3),
    "aten.mv": _product(0, 2, 1),
    "aten.dot": _product(0, 1, 1),
    "aten.outer": lambda op: Fact((*op.shape(0, 1), *op.shape(1, 1))),
    "aten.bilinear": lambda op: layers.resized(op.shape(0), op.shape(2, 3)[:1]),
    "aten.einsum": lambda op: contraction.einsum(op.with_operands(members(op, 1)), string(op, 0), broadcasts=True),
    "aten.scaled_dot_product_attention": lambda op: _attention(op, flag(op, 7)),
    "aten._scaled_dot_product_flash_attention_for_cpu": _cpu_attention,
    aten(
        " ".join(f"_scaled_dot_product_{kernel}_attention" for kernel in ("flash", "efficient", "cudnn"))
    ): _fused_attention,
    aten("cdist _cdist_forward"): _distances,
    aten("pdist _pdist_forward"): lambda op: Fact((op.dim(0, 0) * (op.dim(0, 0) - 1) // 2,)),
    "aten.cosine_similarity": _cosine_similarity,
    aten("kl_div l1_loss mse_loss smooth_l1_loss"): _loss(2),
    "aten.binary_cross_entropy": _loss(3),
    "aten.binary_cross_entropy_with_logits": _loss(4),
    aten("cross_entropy_loss nll_loss_forward nll_loss2d_forward"): _class_loss,
}
