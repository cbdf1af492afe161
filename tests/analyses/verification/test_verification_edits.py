"""After any edit, verification says what it would of the same text read afresh, and has looked at little."""

import math

from hypothesis import example, given
from hypothesis import strategies as st

from mlir_analysis import parse
from mlir_analysis.analyses.verification.analysis import Verification
from mlir_analysis.syntax.buffer import Span, TextEdit

LINES = [
    "func.func private @g(i32) -> i32",
    "func.func @f(%n: i32, %i: index, %p: i1) -> i32 {",
    "  %a = arith.addi %n, %n : i32",
    "  %w = nvvm.read.ptx.sreg.tid.x : i32",
    "  %r = scf.for %k = %i to %i step %i iter_args(%s = %a) -> i32 {",
    "    %b = arith.muli %s, %w : i32",
    "    %d = arith.muli %b, %a : i32",
    "    scf.yield %d : i32",
    "  }",
    "  cf.cond_br %p, ^left, ^join(%r : i32)",
    "^left:",
    "  %c = call @g(%r) : (i32) -> i32",
    "  cf.br ^join(%c : i32)",
    "^join(%j: i32):",
    "  return %j : i32",
    "}",
]
OTHERS = ["  %u = arith.addi %c, %b : i32", "  return", "^more:", "  cf.br ^left", "  %a = arith.constant 1.0 : f32"]
SWAPS = [
    ("i32", "i64"),
    ("i64", "i32"),
    ("scf.for", "my.for"),
    ("@g", "@h"),
    ("%j", "%c"),
    ("^left", "^join"),
    ("(", ""),
]
EDITS = st.tuples(
    st.integers(0, 20),
    st.one_of(st.none(), st.sampled_from(LINES[2:4] + OTHERS), st.sampled_from(SWAPS)),
    st.booleans(),
)


def said(document):
    found, _ = document.chunks[0].solved(Verification).diagnostics(100)
    return sorted((each.span, each.code, each.message, [note.at.span for note in each.notes]) for each in found)


def replace_lines(document, first, end, text):
    document.edit(TextEdit(Span((first, 0), (end, 0)), text))


@example([(2, "  return", True), (3, ("(", ""), True), (3, ("arith.addi", "my.op"), True)])
@given(st.lists(EDITS, max_size=6))
def test_edits_give_what_a_fresh_reading_gives(edits):
    document = parse("\n".join(LINES) + "\n")
    assert said(document) == []
    for row, change, is_looked_at in edits:
        row %= len(document.lines) - 1
        if isinstance(change, tuple):
            replace_lines(document, row, row + 1, document.lines[row].replace(*change) + "\n")
        else:
            replace_lines(document, row, row if change else row + 1, f"{change}\n" if change else "")
        if is_looked_at:
            assert said(document) == said(parse("\n".join(document.lines)))
    assert said(document) == said(parse("\n".join(document.lines)))


def test_an_edit_verifies_only_what_it_touches(monkeypatch):
    body = "".join(f"  %v{number + 1} = arith.addi %v{number}, %v0 : i32\n" for number in range(500))
    document = parse(f"func.func @f(%v0: i32) -> i32 {{\n{body}  return %v500 : i32\n}}\n")
    assert said(document) == []
    verified, verify = [], Verification._verify
    monkeypatch.setattr(Verification, "_verify", lambda self, op: (verified.append(op), verify(self, op)))
    replace_lines(document, 250, 251, "  %v250 = arith.addf %v249, %v0 : i32\n")
    replace_lines(document, 0, 1, "func.func @f(%v0: i32) -> i64 {\n")
    assert document.chunks[0].analysis(Verification).advance(math.inf)
    assert [code for _, code, _, _ in said(document)] == ["op-type", "op-yield"]
    assert len(verified) < 10
