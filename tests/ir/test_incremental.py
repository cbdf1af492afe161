"""An edit gives the same result as a fresh read, and reads little again."""

import gc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marks import clean, unmark, value
from mlir_analysis import parse
from mlir_analysis.analyses.verification import chunk_errors
from mlir_analysis.ir import pages
from mlir_analysis.syntax.buffer import Span, TextEdit
from mlir_analysis.syntax.form import Parameter
from snapshot import snapshot

TEXT = clean("""
    !t = tensor<?xf32>
    module @m {
      func.func @f(%a: !t, %p: i1) -> !t {
        %b:2 = "my.two"(%a) {name = "x"} : (!t) -> (!t, i1) loc(#l)
        %c = scf.if %b#1 -> !t {
          %d = func.call @f(%b#0, %p) : (!t, i1) -> !t
          scf.yield %d : !t
        } else {
          scf.yield %a : !t
        }
        my.each (%e) in (%c) {
          my.use %e, // a comment
            %a
        }
        cf.br ^next(%c : !t)
      ^next(%d: !t):
        "my.wrap"() ({ "my.use"(%d) : (!t) -> () }, {
          %a1 = arith.addf %d, %d : !t
        }) : () -> ()
        return %d : !t
      }
    }
    #l = loc("name")
    // -----
    func.func @f() { return }
""")
LINES = TEXT.splitlines(keepends=True)
PIECES = [
    *'{}()"%:,=<> \n',
    "%a",
    "%c",
    "%d",
    "^next",
    "@f",
    "!t",
    "i1",
    "//",
    " {\n",
    "}\n",
    "",
    "",
    "",
    "{-#",
    *LINES,
]

positions = st.tuples(st.integers(0, len(LINES)), st.sampled_from([0, 0, 0, 999]) | st.integers(0, 50))
extents = st.sampled_from([(0, 0), (0, 0), (0, 1), (0, 2), (0, 9), (1, 0), (3, 0)])
edits = st.builds(
    lambda start, size, text: TextEdit(Span(start, (start[0] + size[0], start[1] + size[1])), text),
    positions,
    extents,
    st.lists(st.sampled_from(PIECES), max_size=3).map("".join),
)


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(pages, "PAGE_LINES", 4)


def assert_as_fresh(text, edits):
    document = parse(text)
    for edit in edits:
        snapshot(document)
        document.edit(edit)
        assert snapshot(document) == snapshot(parse(document.buffer.text))


@given(st.lists(edits, min_size=1, max_size=8))
def test_any_edits_give_what_a_fresh_read_gives(edits):
    assert_as_fresh(TEXT, edits)


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_is_read_and_its_errors_lie_within_it(text):
    document = parse(text)
    for chunk in document.chunks:
        assert all(chunk.start <= each.span.start[0] < chunk.end for each in chunk_errors(chunk))
    assert document.chunks or document.refusal


@pytest.mark.parametrize(
    ("text", "new"),
    [
        ("a.b {\n  a.module @m() attributes {a = #b<c¦¦ d>} {\n}\na.b {\n}", "}"),
        ("func.func @f(%a: i32) {\n  %0 = arith.addi %a, %a : i32\n  %2 = ar¦¦ith.addi %0, %1 : i32\n}", "})"),
        (
            "func.func @f() {\n  %z = memref.alloc() : memref<f32>\n¦¦  affine.for %i = 0 to 9 {\n    my.use %z\n  }\n}",
            ",",
        ),
        ("a.b {\n  a.if {\n    a.yield¦¦\n  } else {\n    a.yield\n  }\n}", ' "a.c"() ({ "a.d"() : () -> () }, {'),
        (
            '(a.if {\n    "a.w"() ({ "a.u"() : () -> () }, {\n  func.func @f() {\n      a.y}\n¦¦    a.z\n  }\n}',
            "    } else {\n  func.func @f() {\n",
        ),
        ('module {\n    my.op\n¦  }\n}\n¦#l = loc("a")', ""),
    ],
)
def test_edits_that_move_braces(text, new):
    text, marks = unmark(text)
    assert_as_fresh(text, [TextEdit(Span(*marks), new)])


@pytest.mark.parametrize(
    ("start", "end", "text", "most"),
    [
        ((500, 0), (500, 0), "    %new = arith.addi %a, %a : i32\n", 1),
        ((500, 0), (500, 0), '    %half = "my.op"(%a\n', 1),
        ((500, 0), (500, 0), "    scf.execute_region {\n", 1),
        ((500, 0), (500, 0), "%flush = arith.addi %a, %a : i32\n", 1),
        ((2, 0), (2, 0), '    "my.op"\n', 2),
        ((1, 19), (1, 22), "i64", 1),
        ((0, 6), (0, 6), " @name", 1),
        ((1002, 0), (1003, 0), "", 1),
    ],
)
def test_an_edit_in_a_long_function_reads_only_what_it_touches(start, end, text, most):
    body = "".join(f"    %{n} = arith.addi %a, %a : i32\n" for n in range(1000))
    document = parse(original := f"module {{\n  func.func @f(%a: i32) {{\n{body}  }}\n}}\n")
    last = value(document.chunks[0], "%999")
    change = document.edit(TextEdit(Span(start, end), text))
    assert len(change.added) <= most
    assert snapshot(document) == snapshot(parse(document.buffer.text))
    undone = document.edit(TextEdit(Span((0, 0), document.buffer.end), original))
    assert len(undone.added) <= most
    assert value(document.chunks[0], "%999") is last


def test_typing_in_a_long_header_keeps_no_old_copies_of_it():
    arguments = ", ".join(f"%a{n}: !t" for n in range(1000))
    document = parse(f"!t = i32\nfunc.func @f({arguments}) {{\n  return\n}}")
    at = 1, len("func.func @f")

    def parameters_alive_after_typing(keys):
        for key in keys:
            document.edit(TextEdit(Span(at, at), key))
            assert not chunk_errors(document.chunks[0])
        gc.collect()
        return sum(type(each) is Parameter for each in gc.get_objects())

    document.chunks[0].read()
    before = parameters_alive_after_typing("ab")
    assert before >= 1000
    assert parameters_alive_after_typing("cdefgh") <= before
