"""Shape rules for constants, and for Python's own numbers."""

import operator

from ...analyses.shapes import arithmetic
from ...analyses.shapes.facts import NOTHING, Fact
from ...analyses.shapes.op_facts import OpFacts, Rule
from ...analyses.shapes.rules import elementwise, layout, reals
from ...analyses.shapes.rules.elementwise import COMPARISONS, LOGIC, same


def string(op: OpFacts) -> Fact:
    """`torch.constant.str "floor"`"""
    return Fact(None, literal=op.word("value"))


def real(op: OpFacts) -> Fact:
    """`torch.constant.float 1.5`. An integer in its place is the bits of an infinity or a NaN."""
    value = op.attribute("value")
    return reals.constants((), [value]) if isinstance(value, float) else NOTHING


def _to_integer(op: OpFacts) -> Fact:
    """Python's `int(x)`, of a number or of a tensor with one element."""
    if op[0].contents is None:
        return Fact((), reals.rounded(op[0], reals.TRUNCATION).contents)
    return layout.scalar(op.scalar(0))


def assertion(op: OpFacts) -> list[Fact]:
    """An exported program checks what it has assumed of its sizes."""
    op.assert_true(op.scalar(0), is_stated=True)
    return []


def _to_truth(op: OpFacts) -> Fact:
    return layout.scalar(arithmetic.unequal(op.scalar(0), 0))


def _arithmetic(on_reals: reals.Operation, on_integers: elementwise.Scalar | None = None) -> Rule:
    """The result's type tells whether the numbers are integers or floats."""
    integer_rule = same(on_integers)
    return lambda op: integer_rule(op) if op.result.bits else reals.combine(on_reals, (), op[0], op[1])


RULES: dict[str, Rule] = {
    "aten.floordiv.int": same(arithmetic.floor_divide),
    "aten.remainder.int": same(arithmetic.modulo),
    "aten.neg.int": same(operator.neg),
    "prim.abs.Scalar": same(arithmetic.absolute),
    "prim.max.int aten.sym_max": same(arithmetic.maximum),
    "prim.min.int aten.sym_min": same(arithmetic.minimum),
    **{f"aten.{name}.int": same(comparison) for name, comparison in COMPARISONS.items()},
    "aten.__and__.bool": same(LOGIC["and"]),
    "aten.__or__.bool": same(LOGIC["or"]),
    "aten.__not__": same(LOGIC["not"]),
    "aten.Int.Tensor aten.Int.Scalar aten.Int.float aten.Int.bool aten.IntImplicit": _to_integer,
    "aten.item aten._local_scalar_dense aten.ScalarImplicit prim.NumToTensor.Scalar": lambda op: layout.scalar(
        op.scalar(0)
    ),
    "aten.Bool.int aten.Bool.Tensor": _to_truth,
    "aten.ceil.float aten.ceil.Scalar": lambda op: reals.rounded(op[0], reals.CEILING),
    "aten.floor.float aten.floor.Scalar": lambda op: reals.rounded(op[0], reals.FLOOR),
}

GIVING_FLOATS: dict[str, Rule] = {
    "aten.add.int aten.add aten.add.float aten.add.float_int": _arithmetic(reals.add, operator.add),
    "aten.sub.int aten.sub aten.sub.float": _arithmetic(reals.subtract, operator.sub),
    "aten.mul.int aten.mul aten.mul.float aten.mul.float_int aten.mul.int_float": _arithmetic(
        reals.multiply, operator.mul
    ),
    "aten.div.int aten.div aten.div.float": _arithmetic(reals.divide),
    "aten.pow.int_float aten.pow.float": _arithmetic(reals.power),
    "aten.Float.Scalar": lambda op: reals.to_float(op[0]),
}
