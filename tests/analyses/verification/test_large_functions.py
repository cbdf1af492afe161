"""Long headers and many blocks are verified in other ways than short ones, to the same end."""

import pytest

from mlir_analysis import diagnostics, parse


def shown(text):
    lines = text.split("\n")
    found = [(each.code, each.span) for each in diagnostics(parse(text))]
    return [(code, lines[start[0]][start[1] : end[1]]) for code, (start, end) in found]


@pytest.mark.parametrize("count", [3, 400])
@pytest.mark.parametrize("wrong", [0, 1, -1])
def test_a_misspelt_type_is_found_in_any_argument(count, wrong):
    types = ["tensor<4xf32>"] * count
    types[wrong] = "tensor<4xf33>"
    arguments = ", ".join(f"%a{number}: {type}" for number, type in enumerate(types))
    assert shown(f"func.func @f({arguments}) {{\n  return\n}}") == [("op-unknown-type", "f33")]


def test_each_block_needs_its_terminator():
    text = """func.func @f(%a: i32) -> i32 {
      cf.br ^one
    ^one:
      %b = arith.addi %a, %a : i32
    ^two:
      cf.br ^three
    ^three:
      return
    }"""
    assert sorted(shown(text)) == [("op-terminator", "arith.addi"), ("op-yield", "return")]
