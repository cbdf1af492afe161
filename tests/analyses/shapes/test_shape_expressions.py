"""An expression means what Python's integers would give, however it is simplified or printed."""

import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marks import chunk_of, value
from mlir_analysis.analyses.shapes import arithmetic
from mlir_analysis.analyses.shapes.expressions import UNKNOWN, bounds, symbol
from mlir_analysis.analyses.shapes.facts import Fact
from mlir_analysis.analyses.shapes.op_facts import OpFacts
from mlir_analysis.analyses.shapes.printing import Printer
from mlir_analysis.analyses.shapes.rules import slicing

X = value(chunk_of("func.func @f(%x: tensor<?x?xi32>) { return }"), "%x")
SYMBOLS = {"a": symbol(X, 0, 0), "b": symbol(X, 1, 0), "n": symbol(X, 0, 0, is_element=True)}
NAMES = {each: name for name, each in SYMBOLS.items()}
a, b, n = SYMBOLS.values()


def truncated(p, q):
    return abs(p) // abs(q) * (1 if (p < 0) == (q < 0) else -1)


# Ours, and what it is to mean.
OPERATIONS = [
    (operator.add, operator.add),
    (operator.sub, operator.sub),
    (operator.mul, operator.mul),
    (operator.floordiv, operator.floordiv),
    (operator.mod, operator.mod),
    (arithmetic.truncate, truncated),
    (arithmetic.ceil_divide, lambda p, q: -(-p // q)),
    (arithmetic.maximum, max),
    (arithmetic.minimum, min),
    (arithmetic.at_least, operator.ge),
    (arithmetic.equal, operator.eq),
    (lambda p, q: arithmetic.sign(p - q), lambda p, q: (p > q) - (p < q)),
    (lambda p, q: arithmetic.select(arithmetic.less(p, 1), q, p), lambda p, q: q if p < 1 else p),
    (lambda p, q: arithmetic.select(arithmetic.equal(p, q), 2, p), lambda p, q: 2 if p == q else p),
    (lambda p, q: arithmetic.both(arithmetic.less(p, 1), arithmetic.unequal(q, 0)), lambda p, q: p < 1 and q != 0),
]
leaves = st.sampled_from("aabn") | st.integers(-3, 6)
trees = st.recursive(leaves, lambda inner: st.tuples(st.sampled_from(OPERATIONS), inner, inner), max_leaves=8)
points = st.fixed_dictionaries({"a": st.integers(0, 9), "b": st.integers(0, 9), "n": st.integers(-9, 9)})


def build(tree, names, side):
    if isinstance(tree, tuple):
        return tree[0][side](build(tree[1], names, side), build(tree[2], names, side))
    return names.get(tree, tree)


def evaluate(dim, point):
    return eval(Printer(NAMES.get, as_python=True).text(dim), {}, point)


@given(trees, st.lists(points, min_size=4, max_size=4))
def test_simplifying_keeps_the_value(tree, some):
    for point in some:
        try:
            expected = build(tree, point, 1)
        except ZeroDivisionError:
            continue
        if (dim := build(tree, SYMBOLS, 0)) is not UNKNOWN:
            assert evaluate(dim, point) == expected
            assert bounds(dim)[0] <= expected <= bounds(dim)[1]
            assert arithmetic.substitute(dim, {SYMBOLS[name]: point[name] for name in point}) == expected
            assert not arithmetic.differ(dim, int(expected))


@given(st.none() | trees, st.none() | trees, st.sampled_from([1, 1, 2, 3, -1, -2]), points)
def test_a_subscript_has_the_length_that_python_gives(begin, end, stride, point):
    try:
        expected = len(range(point["a"])[slice(build(begin, point, 1), build(end, point, 1), stride)])
    except ZeroDivisionError:
        return
    masks = slicing.Masks(begin is None, end is None, 0, 0, 0)
    limits = [(build(each or 0, SYMBOLS, 0),) for each in (begin, end)]
    [length] = slicing.subscript(OpFacts(None, [], []), Fact((a,)), *limits, (stride,), masks).shape
    assert length is UNKNOWN or evaluate(length, point) == expected


@pytest.mark.parametrize(
    ("forms", "text"),
    [
        ([(a + b) * 2 - b, a + (b + a)], "2 * a + b"),
        ([(a + 1) // 2, -(-a // 2), (a - 1) // 2 + 1], "(a + 1) // 2"),
        ([((a + 1) // 2 + 1) // 2, (a + 3) // 4], "(a + 3) // 4"),
        ([(a - 3) // 2 + 1], "(a - 1) // 2"),
        ([a * b * 8 // (b * 2), 4 * a], "4 * a"),
        ([(a * a - 1) // (a + 1), a - 1], "a - 1"),
        ([(2 * a + 2) * (b + 3)], "2 * (a + 1) * (b + 3)"),
        ([a % 4, (a + 8) % 4], "a % 4"),
        ([arithmetic.maximum(a, 1), arithmetic.ramp(a - 1) + 1, arithmetic.maximum(1, a)], "max(a, 1)"),
        ([arithmetic.ramp(arithmetic.ramp(a - 2) - 2)], "max(a - 4, 0)"),
        ([arithmetic.minimum(a // 2, a)], "a // 2"),
        ([arithmetic.select(arithmetic.less(a, b), a, b), arithmetic.minimum(b, a)], "min(b, a)"),
        ([arithmetic.broadcast([a, b, 1]), arithmetic.broadcast([b, arithmetic.broadcast([b, a])])], "broadcast(a, b)"),
    ],
)
def test_equal_dimensions_look_equal(forms, text):
    assert {Printer(NAMES.get).text(each) for each in forms} == {text}


@pytest.mark.parametrize(("p", "q", "expected"), [(0, 1, 0), (1, 0, 0), (1, 5, 5), (5, 1, 5), (5, 5, 5)])
def test_a_broadcast_may_be_of_one_or_of_nothing(p, q, expected):
    assert evaluate(arithmetic.broadcast([a, b]), {"a": p, "b": q}) == expected


def test_an_expression_that_keeps_growing_becomes_unknown():
    dim = a + b
    for _ in range(20):
        dim = dim * dim + 1
    assert dim is UNKNOWN
