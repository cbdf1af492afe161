"""After any edits, buffers have the origins and the warnings of a fresh read, and a local edit costs little."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marks import clean
from mlir_analysis import parse
from mlir_analysis.analyses.buffers import BufferChecks, Buffers
from mlir_analysis.analyses.buffers.findings import Findings
from mlir_analysis.analyses.buffers.records import buffer_fields
from mlir_analysis.ir.nodes import Formed
from mlir_analysis.syntax.buffer import Span, TextEdit

TEXT = clean("""
    !m = memref<8xf32>
    memref.global "private" constant @table : !m = dense<1.0>
    func.func private @release(%x: !m, %c: i1) {
      memref.dealloc %x : !m
      return
    }
    func.func private @either(%c: i1, %x: !m, %y: !m) -> !m {
      %zero = arith.constant 0 : index
      %first = memref.load %y[%zero] : !m
      cf.cond_br %c, ^end(%x : !m), ^other
    ^end(%r: !m):
      %last = memref.load %x[%zero] : !m
      return %r : !m
    ^other:
      memref.dealloc %x : !m
      cf.br ^end(%y : !m)
    }
    func.func @main(%in: !m, %c: i1, %d: i1, %n: index, %f: f32) -> !m {
      %zero = arith.constant 0 : index
      %i = arith.constant 8 : index
      %true = arith.constant true
      %a = memref.alloc() : !m
      %b = memref.alloc() : !m
      %lost = memref.alloc() : !m
      %stack = memref.alloca() : !m
      %g = memref.get_global @table : !m
      %u = "my.buffer"() : () -> !m
      %s = arith.select %c, %a, %b : !m
      %v = memref.cast %s : !m to !m
      memref.store %f, %g[%i] : !m
      %w = scf.if %c -> !m {
        memref.dealloc %a : !m
        scf.yield %b : !m
      } else {
        memref.dealloc %b : !m
        scf.yield %a : !m
      }
      %0 = memref.load %v[%zero] : !m
      %l = scf.for %k = %zero to %n step %i iter_args(%p = %w) -> !m {
        %new = memref.alloc() : !m
        memref.copy %p, %new : !m to !m
        memref.dealloc %p : !m
        scf.yield %new : !m
      }
      %e = func.call @either(%d, %in, %l) : (i1, !m, !m) -> !m
      func.call @release(%l, %c) : (!m, i1) -> ()
      memref.copy %l, %e : !m to !m
      bufferization.dealloc (%u : !m) if (%true)
      memref.dealloc %u : !m
      return %stack : !m
    }
""")
SWAPS = [
    *[(r"%\w+", None)] * 5,
    (r"[@^]\w+", None),
    (r"\b(private|constant) ", ""),
    (r"\balloca?\b", None),
    (r"\b(true|\d)\b", "0"),
    (r"\btrue$", "false"),
    (r"\b(scf|memref|func|arith)\.", "my."),
    (r"!m", "i32"),
    (r"[(){}:]", ""),
]


def facts(document):
    found = []
    for chunk in document.chunks:
        shown, _ = chunk.solved(BufferChecks).diagnostics(1000)
        found += [(each.span, each.message, [(note.message, note.at.span) for note in each.notes]) for each in shown]
        statements = (each for each in chunk.body.walk() if isinstance(each, Formed))
        found += [(value.span, buffer_fields(value, chunk)) for each in statements for value in each.defined]
    return found


def random_edit(lines, choices):
    """Drops or copies a line, or changes a word into another of its kind."""
    row, kind = choices.randrange(1, len(lines)), choices.randrange(6)
    if kind == 0:
        return TextEdit(Span((row, 0), (row + 1, 0)), "")
    if kind == 1:
        return TextEdit(Span((row, 0), (row, 0)), re.sub(r"^(\s*%\w+)", r"\g<1>9", choices.choice(lines[1:])) + "\n")
    pattern, new = choices.choice(SWAPS)
    places = [(at, match) for at, line in enumerate(lines) if at for match in re.finditer(pattern, line)]
    row, match = choices.choice(places) if places else (row, re.match("", ""))
    near = [each[0] for at, each in places if abs(at - row) < 12] or [""]
    return TextEdit(Span((row, match.start()), (row, match.end())), choices.choice(near) if new is None else new)


@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 10**6))
def test_any_edits_leave_the_facts_of_a_fresh_read(seed):
    choices, document = random.Random(seed), parse(TEXT)
    facts(document)
    for _ in range(5):
        document.edit(random_edit(document.lines, choices))
        if choices.random() < 0.3:  # The next edit comes before the work is done.
            for _ in range(choices.randrange(6)):
                document.chunks[0].analysis(choices.choice([Buffers, BufferChecks])).advance(0)
        else:
            assert facts(document) == facts(parse(document.buffer.text))
    assert facts(document) == facts(parse(document.buffer.text))


@pytest.mark.parametrize(
    ("line", "most"),
    [
        ("%new = memref.load %a[%i] : memref<8xf32>", 3),
        ("%new = memref.cast %a : memref<8xf32> to memref<?xf32>", 3),
        ("memref.dealloc %b : memref<8xf32>", 4),
    ],
)
def test_an_edit_revisits_only_what_depends_on_it(monkeypatch, line, most):
    loads = "".join(f"  %{n} = memref.load %a[%i] : memref<8xf32>\n" for n in range(200))
    document = parse(
        "func.func @f(%i: index) {\n  %a = memref.alloc() : memref<8xf32>\n  %b = memref.alloc() : memref<8xf32>\n"
        f"{loads}  memref.dealloc %a : memref<8xf32>\n  memref.dealloc %b : memref<8xf32>\n  return\n}}\n"
    )
    document.chunks[0].solved(BufferChecks)
    visited, about = [], Findings.about
    monkeypatch.setattr(Findings, "about", lambda self, op, *rest: visited.append(op) or about(self, op, *rest))
    document.edit(TextEdit(Span((100, 0), (100, 0)), f"  {line}\n"))
    document.chunks[0].solved(BufferChecks)
    assert 1 <= len(visited) <= most
