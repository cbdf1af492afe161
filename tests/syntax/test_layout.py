"""Valid text reads alike however it is broken into lines, and a file falls into chunks as its RUN lines have it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marks import clean
from mlir_analysis import parse
from mlir_analysis.analyses.verification import document_errors
from mlir_analysis.ir.nodes import Formed
from mlir_analysis.syntax.buffer import Span, TextEdit
from snapshot import snapshot

TEXT = clean("""
    #id = affine_map<(i) -> (i)>
    !t = tensor<4xf32>
    func.func private @g(i32) -> (i32, i32)
    func.func @f(%a: i32 loc("a"), %m: memref<4xi32>, %t: !t) -> i32 attributes {my.unit} {
      %i = arith.constant 0 : index
      %lt = arith.cmpi slt, %a, %a : i32 loc(#here)
      %x, %y = call @g(%a) : (i32) -> (i32, i32)
      memref.store %x, %m[%i] : memref<4xi32>
      %r:2 = scf.for %j = %i to %i step %i iter_args(%p = %x, %q = %y) -> (i32, i32) {
        scf.yield %q, %p : i32, i32
      }
      scf.parallel (%k) = (%i) to (%i) step (%i) { scf.reduce }
      %n = linalg.map { arith.negf } ins(%t : !t) outs(%t : !t)
      %s = llvm.call_intrinsic "llvm.abs"(%a) : (i32) -> i32
      "my.wrap"(%s) <{ size = 1 }> ({ "my.end"() : () -> () }) { my.flag , b = 2 } : (i32) -> ()
      cf.cond_br %lt, ^one(%r#1 : i32), ^two
    ^one(%b: i32):
      return %b : i32
    ^two:
      cf.br ^one(%a : i32)
    }
    #here = loc("model.py":1:2)
""")
WORDS = TEXT.split()
GAPS = st.sampled_from([" ", " ", " ", "\n", "\n  ", "\n      ", " // a comment\n"])
layouts = st.lists(GAPS, min_size=len(WORDS), max_size=len(WORDS)).map(
    lambda gaps: "".join(word + gap for word, gap in zip(WORDS, gaps, strict=True))
)


def meaning(text):
    document = parse(text)
    assert [each.message for each in document_errors(document)] == []
    statements = [each for each in document.chunks[0].body.walk() if isinstance(each, Formed)]
    return [
        (each.name, each.names, [[statements.index(op) for op, _ in value.uses()] for value in each.defined])
        for each in statements
    ]


@pytest.mark.parametrize("text", [" ".join(WORDS), "\n".join(WORDS), re.sub(r"([(\[{,])", "\\1\n", TEXT)])
def test_one_line_or_many_mean_the_same(text):
    assert meaning(text) == meaning(TEXT)


@given(layouts)
def test_any_layout_means_the_same(text):
    assert meaning(text) == meaning(TEXT)


@given(layouts, st.integers(0, 999), st.sampled_from(["", "=", "%z", ":", "}", "my.op", ", b"]))
def test_an_edit_in_any_layout_gives_what_a_fresh_read_gives(text, row, new):
    document = parse(text)
    row %= len(document.lines)
    for line in (new, document.lines[row]):
        snapshot(document)
        document.edit(TextEdit(Span((row, 0), (row, 999)), line))
        assert snapshot(document) == snapshot(parse(document.text))


def test_a_keyword_needs_no_indentation():
    text = "func.func @f(%p: !llvm.ptr) {\n  my.store %p\n  volatile stride %p\n  return\n}"
    assert [name for name, _, _ in meaning(text)] == ["func.func", "my.store", "func.return"]


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("a.b\n// -----\na.b", [0, 1]),
        ("// RUN: opt %s\n// -----\na.b", [0]),
        ("// RUN: opt %s \\\n// RUN: -split-input-file\n// -----\na.b", [0, 2]),
        ("// DEFINE: %{opt} = opt --split-input-file\n// RUN: %{opt}\n// -----", [0, 2]),
        ('// RUN: opt --split-input-file="// ==="\n// -----\n// ===', [0, 2]),
        ("a.b // -----\na.b", [0, 1]),
        ('a.b "// -----"\na.b', [0]),
        ("// RUN: split-file %s %t\n//--- a.mlir\n!t = i1\n//--- b.mlir\n!t = i1\n//--- c.py\nf(]", [0, 1, 3, 5]),
        ("//--- a heading\na.b", [0]),
    ],
)
def test_where_chunks_start(text, starts):
    document = parse(text)
    assert [chunk.start for chunk in document.chunks] == starts
    assert document_errors(document) == []


@pytest.mark.parametrize(("split", "count"), [(True, 2), (False, 1)])
def test_a_caller_may_overrule_the_run_line(split, count):
    for flag in ("", "-split-input-file"):
        assert len(parse(f"// RUN: opt {flag}\n// -----\n", split).chunks) == count


LINES = ["// RUN: opt", "// RUN: opt -split-input-file", "// RUN: split-file", "// -----", "a.b // -----", "!t = i1"]
few_lines = st.lists(st.sampled_from([*LINES, "//--- a.mlir", "//--- b.py", ""]), max_size=6).map("\n".join)


@given(few_lines, st.lists(st.tuples(st.integers(0, 6), st.integers(0, 2), few_lines), max_size=3))
def test_editing_run_lines_and_markers_gives_what_a_fresh_read_gives(text, edits):
    document = parse(text)
    for row, count, new in edits:
        snapshot(document)
        document.edit(TextEdit(Span((row, 0), (row + count, 0)), new))
        assert snapshot(document) == snapshot(parse(document.text))


def test_markers_that_do_not_split_still_set_cases_apart():
    document = parse("// RUN: opt\na.b\n// -----\na.b")
    assert [document.chunks[0].case_at(line) for line in (1, 3)] == [0, 1]
    document.edit(TextEdit(Span((2, 0), (2, 8)), ""))
    assert document.chunks[0].case_at(3) == 0
