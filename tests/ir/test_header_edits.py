"""An edit within one argument of a long header reads that argument alone, and gives what a fresh read gives."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mlir_analysis import diagnostics, parse
from mlir_analysis.syntax.buffer import Span, TextEdit
from snapshot import snapshot

ARGUMENTS = '%a: tensor<4xf32> {my.name = "a, b"}, %b: !my.t<[1, 2]> loc(#l), %f: (i1) -> i1, %c: !int'
HEADER = f'  func.func @f({ARGUMENTS}) -> i32 attributes {{long = "{"x" * 5000}", at = #l}} {{'
TEXT = f'#l = loc("l")\nmodule {{\n{HEADER}\n    %0 = arith.negf %a : tensor<4xf32>\n    return %c : i32\n  }}\n}}\n'
TEXT = "!int = i32 " + TEXT
PIECES = [
    *'{}()[]<>"%:,= @^!#/-\\8',
    "",
    "",
    "%c",
    "%z",
    "i64",
    "#m",
    "!int",
    "// -----",
    "<<NULL VALUE>>",
    " {k}",
    "%q = a.b",
]


def replacing(old, new):
    column = HEADER.index(old)
    return TextEdit(Span((2, column), (2, column + len(old))), new)


def header_of(document):
    form = document.chunks[0].statement_at((2, 3)).form
    parameters = [[getattr(each, name) for name in ("slot", "region", "type", "type_end")] for each in form.parameters]
    return form.source, form.mask, form.name_offsets, form.region_ends, form.alias_uses, form.operand_slots, parameters


@pytest.mark.parametrize(
    ("old", "new", "codes"),
    [
        ("tensor", "memref", ["value-type"]),
        ("4x", "16x", ["value-type"]),
        ("%c", "%other", ["value-undefined"]),
        ("!int", "i64", ["value-type"]),
        ("a, b", "a) {", []),
        ("loc(#l)", "loc(#missing)", ["symbol-undefined-alias"]),
    ],
)
def test_one_argument_is_read_again(old, new, codes):
    document = parse(TEXT)
    diagnostics(document)
    before = document.chunks[0].statement_at((2, 3)).form
    document.edit(replacing(old, new))
    assert document.chunks[0].statement_at((2, 3)).form.symbol is before.symbol
    assert [each.code for each in diagnostics(document)] == codes


@example([(32, 2, "!"), (84, 3, "<"), (38, 6, ":")])
@example([(34, 0, "<<NULL VALUE>>"), (83, 1, "<<NULL VALUE>>"), (34, 1, ">")])
@example([(73, 6, "%"), (70, 6, ":")])
@example([(12, 0, "#m"), (19, 0, ":")])
@given(st.lists(st.tuples(st.integers(12, 112), st.integers(0, 6), st.sampled_from(PIECES)), min_size=1, max_size=4))
def test_any_edit_gives_what_a_fresh_read_gives(edits):
    document = parse(TEXT)
    for column, length, text in edits:
        snapshot(document)
        document.edit(TextEdit(Span((2, column), (2, column + length)), text))
        fresh = parse(document.text)
        assert snapshot(document) == snapshot(fresh)
        assert header_of(document) == header_of(fresh)
