"""The pure ops give what the op on variables gives. `decomposed.json` holds TensorFlow 2.21's results."""

import json
import math
import operator
from pathlib import Path
from typing import NamedTuple

import pytest
from decomposed import CASES, MATRIX, Case

from mlir_analysis import parse
from mlir_analysis.analyses.verification import chunk_errors
from mlir_analysis.promotion import promote

EXPECTED = json.loads(Path(__file__).with_name("decomposed.json").read_text())
BINARY = {"AddV2": operator.add, "Sub": operator.sub, "Mul": operator.mul, "Div": operator.truediv}
SCATTERS = {"Update": lambda old, new: new, "Add": operator.add, "Sub": operator.sub, "Min": min, "Max": max}


class Array(NamedTuple):
    shape: tuple
    data: list

    @staticmethod
    def of(type, data):
        return Array(tuple(int(size) for size in type.split("x")[:-1]), list(data))

    def spread(self, shape):
        assert self.shape in ((), tuple(shape))
        return Array(tuple(shape), self.data if self.shape else self.data * math.prod(shape))

    def places(self, indices, depth):
        """Where the elements lie that each run of `depth` indices picks."""
        size = math.prod(self.shape[depth:])
        runs = [indices.data[start : start + depth] for start in range(0, len(indices.data), depth)]
        starts = [sum(index * math.prod(self.shape[axis + 1 :]) for axis, index in enumerate(run)) for run in runs]
        return [start + offset for start in starts for offset in range(size)]

    def scattered(self, places, updates, combine):
        data = self.data[:]
        for place, update in zip(places, updates.data, strict=True):
            data[place] = combine(data[place], update)
        return Array(self.shape, data)


def evaluate(op, x=None, y=None, z=None, *rest):
    name = op.name.removeprefix("tf.")
    if name == "Const":
        constant = op.form.attribute("value")
        data = json.loads(constant.body)
        return Array(constant.type.shape, data if isinstance(data, list) else [data])
    if name in BINARY:
        shape = x.shape or y.shape
        return Array(shape, list(map(BINARY[name], x.spread(shape).data, y.spread(shape).data)))
    if name.startswith("TensorScatter"):
        assert z.shape == y.shape[:-1] + x.shape[y.shape[-1] :]
        return x.scattered(x.places(y, y.shape[-1]), z, SCATTERS[name.removeprefix("TensorScatter")])
    if name == "GatherV2" and op.form.attribute("batch_dims"):
        assert z.data == [1]
        return Array(y.shape, [x.data[row * x.shape[1] + index] for row, index in enumerate(y.data)])
    match name:
        case "Sqrt":
            return Array(x.shape, list(map(math.sqrt, x.data)))
        case "Reciprocal":
            return Array(x.shape, [1 / each for each in x.data])
        case "Range":
            return Array((y.data[0],), list(range(x.data[0], y.data[0], z.data[0])))
        case "ConcatV2":
            assert z.data == [0]
            return Array((x.shape[0] + y.shape[0], *x.shape[1:]), x.data + y.data)
        case "Cast":
            return x
        case "Shape":
            return Array((len(x.shape),), list(x.shape))
        case "Reshape":
            return Array(tuple(len(x.data) if size < 0 else size for size in y.data), x.data)
        case "ExpandDims":
            return Array((*x.shape[: y.data[0]], 1, *x.shape[y.data[0] :]), x.data)
        case "BroadcastTo":
            return x.spread(y.data)
        case "GatherV2":
            assert z.data == [0]
            if not all(0 <= index < x.shape[0] for index in y.data):
                raise IndexError
            return Array(y.shape + x.shape[1:], [x.data[place] for place in x.places(y, 1)])
        case "GatherNd":
            return Array(y.shape[:-1], [x.data[place] for place in x.places(y, y.shape[-1])])
        case "UnsortedSegmentProd":
            ones = Array((), [1]).spread((*z.data, *x.shape[1:]))
            return ones.scattered(ones.places(y, 1), x, operator.mul)
    assert name == "TensorStridedSliceUpdate"
    rows = range(0 if op.form.attribute("begin_mask") else y.data[0], z.data[0], rest[0].data[0])
    return x.scattered(x.places(Array((), list(rows)), 1), rest[1], SCATTERS["Update"])


def run_promoted(case, initial):
    document = parse(case.text())
    edits = promote(document.chunks[0], document.chunks[0].body.items[0]).edits
    [chunk] = parse(document.buffer.preview(edits)).chunks
    assert not chunk_errors(chunk)
    body = chunk.body.items[0].regions[0]
    inputs = [Array.of(*each) for each in [*((MATRIX, each) for each in initial), *case.operands]]
    values = dict(zip(body.arguments, inputs, strict=True))
    *ops, last = body.ops
    for op in ops:
        values[op.results[0]] = evaluate(op, *map(values.get, op.operands))
    return [values[each].data for each in last.operands]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_pure_ops_give_what_tensorflow_gives(case):
    assert run_promoted(case, case.initial) == [pytest.approx(it, abs=2e-5) for it in EXPECTED[str(case)]]


@pytest.mark.parametrize(("op", "start", "end"), [("Mul", 1e-300, 1e100), ("Div", 1e300, 1e-100)])
def test_repeated_factors_overflow_no_sooner_than_in_the_kernel(op, start, end):
    """The evaluator's floats are doubles, whatever the text says."""
    case = Case(f"ResourceScatter{op}", 1, [("2xi32", [0, 0]), ("f32", [1e200])])
    assert run_promoted(case, [[start] * 8]) == [pytest.approx([end] * 2 + [start] * 6, rel=1e-9, abs=0)]


@pytest.mark.parametrize("op", ["Mul", "Div"])
def test_a_bad_index_still_fails(op):
    case = Case(f"ResourceScatter{op}", 1, [("1xi32", [-1]), ("1x2xf32", [2, 2])])
    with pytest.raises(IndexError):
        run_promoted(case, case.initial)
