"""After any edits, with work cut off anywhere between them, the shapes are those of a fresh read."""

import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marks import clean, value
from mlir_analysis import parse
from mlir_analysis.analyses import shapes
from mlir_analysis.analyses.shapes import Shapes, solver
from mlir_analysis.analyses.shapes.records import shape_fields
from mlir_analysis.ir.nodes import Formed
from mlir_analysis.syntax.buffer import Span, TextEdit

TEXT = clean("""
    func.func @main(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %p: tensor<i1>, %n: index) -> tensor<?x?xf32> {
      %c = stablehlo.concatenate %a, %b, dim = 0 : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
      %d = func.call @twice(%c) : (tensor<?x?xf32>) -> tensor<?x?xf32>
      %e = func.call @twice(%a) : (tensor<?x?xf32>) -> tensor<?x?xf32>
      %f = stablehlo.while(%g = %d) : tensor<?x?xf32> cond {
        stablehlo.return %p : tensor<i1>
      } do {
        %h = stablehlo.add %g, %d : tensor<?x?xf32>
        %i = func.call @blocks(%h) : (tensor<?x?xf32>) -> tensor<?x?xf32>
        stablehlo.return %i : tensor<?x?xf32>
      }
      %j = "stablehlo.if"(%p) ({
        %h = stablehlo.transpose %e, dims = [1, 0] : (tensor<?x?xf32>) -> tensor<?x?xf32>
        stablehlo.return %h : tensor<?x?xf32>
      }, {
        stablehlo.return %f : tensor<?x?xf32>
      }) : (tensor<i1>) -> tensor<?x?xf32>
      %k = scf.for %i = %n to %n step %n iter_args(%g = %j) -> (tensor<?x?xf32>) {
        %h = "tf.Pad"(%g, %n) : (tensor<?x?xf32>, index) -> tensor<?x?xf32>
        scf.yield %g : tensor<?x?xf32>
      }
      %l = stablehlo.slice %c [0:2, 0:3] : (tensor<?x?xf32>) -> tensor<?x?xf32>
      %m = stablehlo.dot %l, %l : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
      func.call @sink(%e) : (tensor<?x?xf32>) -> ()
      func.call @sink(%e) : (tensor<?x?xf32>) -> ()
      %o = stablehlo.add %k, %f : tensor<?x?xf32>
      return %o : tensor<?x?xf32>
    }
    func.func private @twice(%a: tensor<?x?xf32>) -> tensor<?x?xf32> {
      %c = stablehlo.concatenate %a, %a, dim = 1 : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
      return %c : tensor<?x?xf32>
    }
    func.func private @blocks(%a: tensor<?x?xf32>) -> tensor<?x?xf32> {
      cf.br ^loop(%a : tensor<?x?xf32>)
    ^loop(%b: tensor<?x?xf32>):
      %c = stablehlo.abs %b : tensor<?x?xf32>
      %p = "my.test"() : () -> i1
      cf.cond_br %p, ^loop(%c : tensor<?x?xf32>), ^end
    ^end:
      return %c : tensor<?x?xf32>
    }
    "func.func"() <{sym_name = "sink", sym_visibility = "private", function_type = (tensor<?x?xf32>) -> ()}> ({
    ^bb0(%a: tensor<?x?xf32>):
      %e = tf_executor.graph {
        %s, %token, %c0 = tf_executor.NextIteration.Source : tensor<?x?xf32>
        %b, %i, %c1 = tf_executor.Merge %a, %s : tensor<?x?xf32>
        %c, %d, %c2 = tf_executor.Switch %b, %i : (tensor<?x?xf32>, tensor<i32>) -> (tensor<?x?xf32>, tensor<?x?xf32>, !tf_executor.control)
        %f, %c3 = tf_executor.island wraps "tf.Neg"(%d) : (tensor<?x?xf32>) -> tensor<?x?xf32>
        tf_executor.NextIteration.Sink [%token] %f : tensor<?x?xf32>
        tf_executor.fetch %c : tensor<?x?xf32>
      }
      "func.return"() : () -> ()
    }) : () -> ()
""")
LINES = TEXT.splitlines(keepends=True)
WORDS = [
    (r"%\w+", [f"%{name}" for name in "aaabbccdefghijklop"]),
    (r"@\w+", ["@twice", "@blocks", "@main", "@sink", "@none"]),
    (r"\?x\?|\*|4x\?", ["?x?", "4x?", "*", "?"]),
    (r"\b[01]\b", ["0", "1"]),
    (r"private |(?=@)", ["", "private "]),
    (r"\b(?:scf|stablehlo|func|cf)\.\w+", ["my.op", "scf.for", "stablehlo.if", "stablehlo.while", "stablehlo.add"]),
    (r"[{}():]", ["", "{", "("]),
    (r"^", LINES),
    (r"^.*\n", ["", *LINES]),
]


@st.composite
def edits(draw, lines):
    row = draw(st.integers(0, len(lines) - 1))
    pattern, words = draw(st.sampled_from([WORDS[0], *WORDS]))
    match = draw(st.sampled_from([*re.finditer(pattern, lines[row] + "\n")] or [None]))
    if not match:
        return TextEdit(Span((row, 0), (row + draw(st.integers(0, 4)), 0)), "")
    end = (row + 1, 0) if match[0].endswith("\n") else (row, match.end())
    return TextEdit(Span((row, match.start()), end), draw(st.sampled_from(words)))


def known(document):
    [chunk] = document.chunks
    analysis = chunk.solved(Shapes)
    values = [each for statement in chunk.body.walk() if isinstance(statement, Formed) for each in statement.defined]
    found, count = analysis.diagnostics(100)
    return (
        [(each.span, shape_fields(each, chunk), analysis.shape_text(each)) for each in values],
        [(each.span, each.message, [note.at.span for note in each.notes]) for each in found],
        count,
    )


@settings(max_examples=settings().max_examples // 3)
@given(st.data())
def test_any_edits_give_the_shapes_of_a_fresh_read(data):
    document = parse(TEXT)
    with pytest.MonkeyPatch.context() as patch:
        clock = itertools.count()
        for module in shapes, solver:
            patch.setattr(module, "perf_counter", lambda: next(clock))
        for _ in range(data.draw(st.integers(1, 6))):
            if steps := data.draw(st.sampled_from([0, 0, 0, 1, 5, 20]) | st.integers(1, 400)):
                document.chunks[0].analysis(Shapes).advance(next(clock) + steps)
            else:
                assert known(document) == known(parse(document.buffer.text))
            document.edit(data.draw(edits(document.lines)))
        assert known(document) == known(parse(document.buffer.text))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("@blocks(%a: ", "@blocks(%a:  "),
        ("%h = stablehlo.add %g, %d", "%h = stablehlo.add %k, %d"),
        ("  return %c : tensor<?x?xf32>", "^late(%z: tensor<4x?xf32>):"),
        ("%c = stablehlo.concatenate %a, %b, dim = 0", "%c = stablehlo.concatenate %a, %b, dim = 1"),
    ],
)
def test_an_edit_gives_the_shapes_of_a_fresh_read(old, new):
    document = parse(TEXT)
    known(document)
    row = next(row for row, line in enumerate(LINES) if old in line)
    column = LINES[row].index(old)
    document.edit(TextEdit(Span((row, column), (row, column + len(old))), new))
    assert known(document) == known(parse(document.buffer.text))


def test_an_edit_in_a_callee_evaluates_only_what_it_changes(monkeypatch):
    chain = "".join(f"  %v{n + 1} = stablehlo.abs %v{n} : tensor<?xf32>\n" for n in range(500))
    document = parse(
        "func.func @main(%x: tensor<?xf32>) {\n  %y = call @f(%x) : (tensor<?xf32>) -> tensor<?xf32>\n  return\n}\n"
        f"func.func private @f(%v0: tensor<?xf32>) -> tensor<?xf32> {{\n{chain}  return %v500 : tensor<?xf32>\n}}\n"
    )
    [chunk] = document.chunks
    chunk.solved(Shapes)
    applied, apply = [], solver.Solver._apply
    monkeypatch.setattr(solver.Solver, "_apply", lambda *arguments: applied.append(apply(*arguments)))
    document.edit(TextEdit(Span((100, 0), (100, 0)), "  %new = stablehlo.abs %v7 : tensor<?xf32>\n"))
    assert chunk.solved(Shapes).shape_text(value(chunk, "%new")) == "[x[0]]"
    assert len(applied) <= 3


def test_an_op_that_is_retyped_before_it_was_solved_leaves_others_of_its_form_alone():
    document = parse(TEXT)
    document.chunks[0].analysis(Shapes).advance(0)
    row = next(row for row, line in enumerate(LINES) if "%o = " in line)
    column = LINES[row].index("?x?")
    document.edit(TextEdit(Span((row, column), (row, column + 1)), "4"))
    assert known(document) == known(parse(document.buffer.text))
