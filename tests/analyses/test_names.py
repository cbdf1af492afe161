"""Unique names."""

import pytest

from marks import chunk_of, value
from mlir_analysis.analyses.names import NameMapper, Names, stripped_name


def names(text, *values):
    chunk = chunk_of(text)
    found = [chunk.solved(Names).name(value(chunk, name)) for name in values]
    assert found == [chunk.solved(Names).all()[value(chunk, name)] for name in values]
    return found


@pytest.mark.parametrize(
    ("location", "name"),
    [
        ('"dense/MatMul"', "dense/MatMul"),
        ('"dense@function"("a.py":1:2)', "dense"),
        ('callsite("callee" at "caller")', "callee"),
        ('fused["MatMul:", "a", #b]', "a;b"),
        ('"a.py":1:2', "my.op"),
        ("unknown", "my.op"),
        ("#circle", "my.op"),
    ],
)
def test_a_name_comes_from_the_location(location, name):
    assert names(f'%v = my.op loc({location})\n#b = loc("b")\n#circle = loc(fused[#circle])', "%v") == [name]


def test_without_a_location_and_with_counters():
    text = """
        func.func @f(%x: i1, %y: i1 loc("my.op1")) {
          "my.op"() : () -> i1
          %a:2 = "my.op"() : () -> (i1, i1)
          %b = my.op
        }
    """
    assert names(text, "%x", "%y", "%a", "%a#1", "%b") == ["arg0", "my.op1", "my.op", "my.op:1", "my.op2"]


def test_reserved_names_and_a_separator():
    mapper = NameMapper(reserved=["a", "a_2"], separator="_")
    assert [mapper.unique(base) for base in "aaab"] == ["a_1", "a_3", "a_4", "b"]


def test_stripped_names_count_in_base_36():
    assert [stripped_name(number) for number in (0, 35, 36, 1295)] == ["0", "z", "10", "zz"]


def test_a_location_gives_its_name_before_any_work_is_done():
    chunk = chunk_of('%a = my.op loc("dense")')
    assert chunk.analysis(Names).location_name(value(chunk, "%a")) == "dense"
