"""StableHLO, MHLO and CHLO. Where two attribute names are given, the second is the custom form's."""

import re
from collections.abc import Sequence

from .. import arithmetic, attributes
from ..expressions import TESTS, UNKNOWN, Dim, Function, FunctionKind, Sum
from ..facts import NOTHING, Fact
from ..op_facts import (
    MismatchError,
    OpFacts,
    Rule,
    UnknownError,
    axis_in,
    counted,
    integer,
    item,
    ranked,
    require,
)
from ..rules import contraction, elementwise, layout, slicing
from ..rules.elementwise import ARITHMETIC, COMPARISONS, LOGIC, alike, broadcasting, like, logical, numeric, same
from . import hlo_windows

_ELEMENTWISE = """acos acosh asin asinh atan atan2 atanh bessel_i1e cbrt ceil complex conj cosh cosine
    count_leading_zeros digamma erf erf_inv erfc exponential exponential_minus_one floor imag is_finite is_inf
    is_neg_inf is_pos_inf lgamma log log_plus_one logistic mulhi next_after polygamma popcnt real reduce_precision
    round_nearest_afz round_nearest_even rsqrt shift_left shift_right_arithmetic shift_right_logical sine sinh sqrt
    square stochastic_convert tan tanh uniform_dequantize uniform_quantize zeta map sort"""
_BROADCASTING = """broadcast_atan2 broadcast_complex broadcast_next_after broadcast_polygamma broadcast_shift_left
    broadcast_shift_right_arithmetic broadcast_shift_right_logical broadcast_zeta"""


def _comparison(op: OpFacts) -> elementwise.Scalar:
    scalar = COMPARISONS[op.search(r"\b(EQ|NE|LT|LE|GT|GE)\b")[1].lower()]
    return elementwise.natural(scalar) if "UNSIGNED" in op.form.text else scalar


def _written(op: OpFacts) -> tuple[Dim, ...]:
    return ranked(op.result.fact)


def _broadcast_in_dim(op: OpFacts) -> Fact:
    """With bounded dynamism, an open dimension of the result is the operand's."""
    axes, shape = op.numbers("broadcast_dimensions", "dims"), list(_written(op))
    for axis, dim in zip(axes, op.shape(0, len(axes)), strict=True):
        if item(shape, axis) is UNKNOWN and not isinstance(dim, int):
            shape[axis] = dim
    return layout.broadcast_to(op[0], tuple(shape), axes)


def _reshape(op: OpFacts) -> Fact:
    return layout.reshape_inferring(op[0], _written(op))


def _slice(op: OpFacts) -> Fact:
    if op.text("start_indices") is not None:
        return slicing.between(op[0], *map(op.numbers, ("start_indices", "limit_indices", "strides")))
    # `[0:4, 1:8:2]`
    ranges = re.findall(r"(\d+)\s*:\s*(\d+)(?:\s*:\s*(\d+))?", op.search(r"\[([\d\s:,]*)\]")[1])
    return slicing.between(op[0], *([integer(each[part] or "1") for each in ranges] for part in range(3)))


def _dot_general(op: OpFacts) -> Fact:
    def axes(kind: str) -> Sequence[Sequence[int]]:
        if both := op.text(f"{kind}_dims"):
            return [attributes.integers(side.strip()) or () for side in both.split("x")]
        return [op.numbers(f"{side}_{kind}_dimensions", default=()) for side in ("lhs", "rhs")]

    return contraction.dot_general(op, axes("batching"), axes("contracting"))


def _reduce(op: OpFacts) -> Fact:
    inputs = op.facts[: len(op.facts) // 2]
    applied = re.search(r"\bapplies\s+\w+\.(\w+)", op.form.text)
    combine = None
    if applied and applied[1] in ("add", "multiply", "maximum", "minimum", "and", "or"):
        combine = (LOGIC if op.result.bits == 1 else ARITHMETIC).get(applied[1])
    return contraction.reduce(
        Fact(op.same_shape(inputs), op[0].contents), op.numbers("dimensions"), False, combine, op.scalar(1)
    )


def _fft(op: OpFacts) -> Fact:
    kind, lengths = op.search(r"\b(I?R?)FFT\b")[1], op.numbers("fft_length", "length")
    if "R" not in kind:
        return Fact(op[0].shape)
    last = item(lengths, -1)
    return layout.with_dim(op.shape(0), -1, last if kind == "IR" or last == 0 else last // 2 + 1)


def _group_size(op: OpFacts) -> Dim:
    """How many processes take part. Without global ids, that depends on the number of partitions too."""
    shape = attributes.literal_shape(op.text("replica_groups") or "")
    is_certain = op.text("channel_handle") is None or op.flag("use_global_device_ids")
    return shape[1] if shape and len(shape) == 2 and shape[1] != 0 and is_certain else UNKNOWN


def _all_gather(op: OpFacts) -> list[Fact]:
    axis = op.number("all_gather_dim")
    return [layout.with_dim(shape, axis, item(shape, axis) * _group_size(op)) for shape in map(ranked, op.facts)]


def _reduce_scatter(op: OpFacts) -> Fact:
    shape, axis = op.shape(0), op.number("scatter_dimension")
    return layout.with_dim(shape, axis, item(shape, axis) // _group_size(op))


def _all_to_all(op: OpFacts) -> list[Fact]:
    count, shapes = op.number("split_count"), [list(ranked(fact)) for fact in op.facts]
    require(count > 0)
    for shape in shapes:
        shape[axis_in(op.number("split_dimension"), len(shape))] //= count
        shape[axis_in(op.number("concat_dimension"), len(shape))] *= count
    return [Fact(tuple(shape)) for shape in shapes]


def _batch_norm(op: OpFacts) -> list[Fact]:
    features = Fact((op.dim(0, op.number("feature_index")),))
    return [Fact(op[0].shape), features, features]


def _set_dimension_size(op: OpFacts) -> Fact:
    """Older files give the result the static type of its bound."""
    axis = op.number("dimension", "dim")
    return layout.with_dim(op.shape(0), axis, op.scalar(1) if item(_written(op), axis) is UNKNOWN else UNKNOWN)


def _compute_reshape_shape(op: OpFacts) -> Fact:
    return layout.shape_of(layout.reshape_inferring(Fact((op.scalar(0),)), op.contents(1)))


def _assertion(op: OpFacts) -> Fact:
    """JAX's message names its dimension variables, each with the operand that holds its value."""
    if (condition := op.scalar(0)) == 0:
        reason = op.word("error_message").partition(" Using the following")[0].strip()
        reason = re.sub(
            r"\{(\d+)\}", lambda at: str(n if isinstance(n := op.scalar(integer(at[1]) + 1), int) else "…"), reason
        )
        raise MismatchError(
            "The assertion fails: " + reason[:200].replace("{", "{{").replace("}", "}}"), UNKNOWN, UNKNOWN
        )
    test, is_negated = (1 - condition, True) if isinstance(condition, Sum) else (condition, False)
    if isinstance(test, Function) and test.kind in TESTS:
        if test.kind is FunctionKind.IS_NATURAL:
            op.demand(">=", -1 - test.arguments[0] if is_negated else test.arguments[0])
        elif not is_negated:
            op.demand("==", test.arguments[0])
    # `'b' = {1}`
    for name, operand in re.findall(r"'(\w{1,40})' = \{(\d+)\}", op.word("error_message")):
        op.demand(name, op.scalar(integer(operand) + 1))
    return NOTHING


def _top_k(op: OpFacts, count: Dim) -> Fact:
    return layout.with_dim(op.shape(0), -1, count)


def _approximate_top_k(op: OpFacts) -> Fact:
    if not op.flag("aggregate_to_topk"):
        raise UnknownError
    count = op.scalar(-1) if len(op.facts) % 2 else op.number("top_k")
    return layout.with_dim(op.shape(0), op.number("reduction_dim"), count)


CUSTOM_CALLS: dict[str, Rule] = {
    "shape_assertion": _assertion,
    "Sharding": like(),
    "LayoutConstraint": like(),
    "annotate_device_placement": like(),
    "mhlo.erf": like(),
    "mhlo.tan": like(),
    "mhlo.topk": lambda op: _top_k(op, op.number("k")),
    "ApproxTopK": _approximate_top_k,
    "stablehlo.dynamic_approx_top_k": _approximate_top_k,
    "stablehlo.dynamic_top_k": lambda op: _top_k(op, op.scalar(1)),
    "stablehlo.dynamic_reduce_window": hlo_windows.dynamic_reduce_window,
    "stablehlo.dynamic_rng_bit_generator": lambda op: [Fact(op[0].shape), Fact(op.contents(1))],
}


def _custom_call(op: OpFacts) -> Fact | list[Fact]:
    if op.text("indices_of_shape_operands"):
        return [Fact(op.contents(operand)) for operand in op.numbers("indices_of_shape_operands")]
    named = op.form.references[0][0].name if op.form.references and not op.form.generic else ""
    rule = CUSTOM_CALLS.get(op.word("call_target_name", named))
    return rule(op) if rule else NOTHING


def _chlo(rule: Rule) -> Rule:
    """`broadcast_dimensions` places the operand of lower rank."""

    def placed(op: OpFacts) -> Fact | list[Fact]:
        if op.text("broadcast_dimensions") is None or len(op.shape(0)) == len(op.shape(1)):
            return rule(op)
        lower, higher = sorted([op.shape(0), op.shape(1)], key=len)
        sizes = dict(zip(counted(op.numbers("broadcast_dimensions"), len(lower)), lower, strict=True))
        return Fact(elementwise.broadcast_shapes([tuple(sizes.get(axis, 1) for axis in range(len(higher))), higher]))

    return placed


def _binary(scalars: dict[str, elementwise.Scalar]) -> list[tuple[str, elementwise.Scalar]]:
    return [(name, scalar) for name, scalar in scalars.items() if name not in ("negate", "abs", "sign", "not")]


def _tuple_element(op: OpFacts) -> Fact:
    index = op.number("index") if op.form.generic else integer(op.search(r"\[\s*(\d+)\s*\]")[1])
    return item(op[0].parts, index) or NOTHING


_HLO: dict[str, Rule] = {
    _ELEMENTWISE: same(),
    **{name: numeric(same, scalar) for name, scalar in ARITHMETIC.items()},
    **{name: logical(same, scalar) for name, scalar in LOGIC.items()},
    "compare": lambda op: same(_comparison(op))(op),
    "select": elementwise.same_or_scalar(arithmetic.select, 0),
    "clamp": elementwise.same_or_scalar(elementwise.clamp, 0, 2),
    "convert": elementwise.convert,
    "bitcast_convert": elementwise.bitcast,
    "copy add_dependency domain": elementwise.forward,
    "constant": layout.constant,
    "iota": lambda op: layout.iota(_written(op), op.number("iota_dimension", "dim")),
    "dynamic_iota": lambda op: layout.iota(op.contents(0), op.number("iota_dimension", "dim")),
    "get_dimension_size": lambda op: layout.scalar(op.dim(0, op.number("dimension", "dim"))),
    "set_dimension_size": _set_dimension_size,
    "broadcast": lambda op: layout.broadcast_to(op[0], (*op.numbers("broadcast_sizes", "sizes"), *op.shape(0))),
    "broadcast_in_dim": _broadcast_in_dim,
    "dynamic_broadcast_in_dim": lambda op: layout.broadcast_to(
        op[0], op.contents(1), op.numbers("broadcast_dimensions", "dims")
    ),
    "reshape": _reshape,
    "dynamic_reshape": lambda op: layout.reshape(op[0], [UNKNOWN if dim == -1 else dim for dim in op.contents(1)]),
    "compute_reshape_shape": _compute_reshape_shape,
    "transpose": lambda op: layout.transpose(op[0], op.numbers("permutation", "dims")),
    "reverse": lambda op: layout.reverse(op[0], op.numbers("dimensions", "dims")),
    "concatenate": lambda op: layout.concatenate(op, op.facts, op.number("dimension", "dim")),
    "pad": lambda op: layout.pad(
        op[0],
        op.numbers("edge_padding_low", "low"),
        op.numbers("edge_padding_high", "high"),
        op.numbers("interior_padding", "interior"),
        op.scalar(1),
    ),
    "dynamic_pad": lambda op: layout.pad(op[0], op.contents(2), op.contents(3), op.contents(4), op.scalar(1)),
    "slice": _slice,
    "dynamic_slice": lambda op: slicing.clamped(op[0], op.scalars(1), op.numbers("slice_sizes", "sizes")),
    "real_dynamic_slice": lambda op: slicing.between(op[0], op.contents(1), op.contents(2), op.contents(3)),
    "gather": lambda op: slicing.gather(op, op.shape(1), op.numbers("slice_sizes")),
    "dynamic_gather": lambda op: slicing.gather(op, op.shape(1), op.contents(2)),
    "torch_index_select": lambda op: slicing.take(op, op[0], op[1], op.number("dim"), op.number("batch_dims")),
    "dynamic_update_slice select_and_scatter cholesky batch_norm_inference": like(),
    "scatter all_reduce collective_permute collective_broadcast cross-replica-sum": alike,
    "triangular_solve": like(1),
    "reduce": _reduce,
    "dot": lambda op: contraction.dot_general(op, ((), ()), ([len(op.shape(0)) - 1], [0])),
    "dot_general": _dot_general,
    "einsum unary_einsum": lambda op: contraction.einsum(op, op.word("einsum_config") or op.word("config")),
    "convolution dynamic_conv": hlo_windows.convolution,
    "reduce_window": hlo_windows.reduce_window,
    "batch_norm_training batch_norm_grad": _batch_norm,
    "fft": _fft,
    "rng": lambda op: Fact(op.contents(2)),
    "rng_bit_generator": lambda op: [Fact(op[0].shape)],
    "all_gather": _all_gather,
    "reduce_scatter": _reduce_scatter,
    "all_to_all": _all_to_all,
    "topk top_k": lambda op: _top_k(op, op.number("k") if op.text("k") else integer(op.search(r"\bk\s*=\s*(\d+)")[1])),
    "tuple": lambda op: Fact(None, None, tuple(op.facts)),
    "get_tuple_element": _tuple_element,
    "custom_call": _custom_call,
}
_CHLO: dict[str, Rule] = {
    _ELEMENTWISE: same(),
    _BROADCASTING: _chlo(broadcasting()),
    **{f"broadcast_{name}": _chlo(numeric(broadcasting, scalar)) for name, scalar in _binary(ARITHMETIC)},
    **{f"broadcast_{name}": _chlo(logical(broadcasting, scalar)) for name, scalar in _binary(LOGIC)},
    "broadcast_compare": _chlo(lambda op: broadcasting(_comparison(op))(op)),
    "broadcast_select": broadcasting(arithmetic.select),
    "constant": layout.constant,
    "constant_like": like(),
    "dynamic_reshape": lambda op: layout.reshape_inferring(op[0], op.contents(1)),
    "top_k": _HLO["topk top_k"],
}

RULES = {"stablehlo": _HLO, "mhlo": _HLO, "chlo": _CHLO}
