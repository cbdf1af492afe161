"""Only an op that is sure to run says anything about the entry function's arguments."""

import pytest

from marks import chunk_of, clean, diagnostics, value
from mlir_analysis import parse
from mlir_analysis.analyses.shapes import Shapes, liveness
from mlir_analysis.analyses.verification import chunk_errors
from mlir_analysis.syntax.buffer import Span, TextEdit

V = "tensor<?xf32>"
TIE = f"stablehlo.add %x, %y : {V}"
CALLEES = f"""
    func.func private @first(%a: {V}, %b: {V}) -> {V} {{ return %a : {V} }}
    func.func private @both(%x: {V}, %y: {V}) -> ({V}, {V}) {{
      %sum = {TIE}
      return %x, %sum : {V}, {V}
    }}"""


def main(body):
    """The body defines %r, which is returned."""
    return f"func.func @main(%x: {V}, %y: {V}, %p: i1, %n: index) -> {V} {{\n{body}\nreturn %r : {V}\n}}{CALLEES}"


def is_tied(chunk):
    assert not chunk_errors(chunk)
    return {"[x[0]]": True, "[y[0]]": False}[chunk.solved(Shapes).shape_text(value(chunk, "%y"))]


def graph(fetched):
    return f"""%r = tf_executor.graph {{
      %sum, %done = tf_executor.island wraps "tf.AddN"(%x, %y) : ({V}, {V}) -> {V}
      %after, %c = tf_executor.island(%done) wraps "tf.Neg"(%x) : ({V}) -> {V}
      tf_executor.fetch {fetched}
    }}"""


OTHER = f"%r = stablehlo.abs %x : {V}"
BODIES = {
    "returned": (True, f"%r = {TIE}"),
    "unused": (False, f"%t = {TIE}\n{OTHER}"),
    "used by a dead op": (False, f"%t = {TIE}\n%u = stablehlo.abs %t : {V}\n{OTHER}"),
    "used for an effect": (True, f'%t = {TIE}\n"my.print"(%t) : ({V}) -> ()\n{OTHER}'),
    "read in an op's region": (
        True,
        f"%t = {TIE}\n%r = tensor.generate %n {{\n^bb0(%i: index):\n%e = tensor.extract %t[%i] : {V}\ntensor.yield %e : f32\n}} : {V}",
    ),
    "used for its shape": (False, f'%t = {TIE}\n%r = "tf.ZerosLike"(%t) : ({V}) -> {V}'),
    "used by a callee": (True, f"%t = {TIE}\n%r = call @first(%t, %x) : ({V}, {V}) -> {V}"),
    "ignored by a callee": (False, f"%t = {TIE}\n%r = call @first(%x, %t) : ({V}, {V}) -> {V}"),
    "in a callee": (
        True,
        f"%a, %b = call @both(%x, %y) : ({V}, {V}) -> ({V}, {V})\n%r = stablehlo.concatenate %a, %b, dim = 0 : ({V}, {V}) -> {V}",
    ),
    "for a call's unused result": (False, f"%r, %b = call @both(%x, %y) : ({V}, {V}) -> ({V}, {V})"),
    "dropped by an identity": (False, f'%t = {TIE}\n%r, %u = "tf.IdentityN"(%x, %t) : ({V}, {V}) -> ({V}, {V})'),
    "in a branch": (
        False,
        f"%r = scf.if %p -> {V} {{\n%t = {TIE}\nscf.yield %t : {V}\n}} else {{\nscf.yield %x : {V}\n}}",
    ),
    "in a loop": (
        False,
        f"%r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> ({V}) {{\n%t = {TIE}\nscf.yield %t : {V}\n}}",
    ),
    "fetched": (True, graph(f"%sum : {V}")),
    "pruned": (False, graph(f"%x : {V}")),
    "a control input": (True, graph(f"%after : {V}")),
    "a control output": (True, graph(f"%x, %done : {V}, !tf_executor.control")),
    "behind a switch": (
        False,
        f"""%r = tf_executor.graph {{
      %no, %yes, %c0 = tf_executor.Switch %x, %p : ({V}, i1) -> ({V}, {V}, !tf_executor.control)
      %sum, %c1 = tf_executor.island wraps "tf.AddN"(%yes, %y) : ({V}, {V}) -> {V}
      %either, %i, %c2 = tf_executor.Merge %no, %sum : {V}
      tf_executor.fetch %either : {V}
    }}""",
    ),
}


@pytest.mark.parametrize(("ties", "body"), BODIES.values(), ids=BODIES)
def test_an_op_ties_arguments_only_if_it_runs(ties, body):
    assert is_tied(chunk_of(main(body))) == ties


def chained():
    chain = "".join(f"%t{n + 1} = stablehlo.abs %t{n} : {V}\n" for n in range(2000))
    return parse(main(f"%t0 = {TIE}\n{chain}%r = stablehlo.abs %t2000 : {V}"))


def test_an_edit_far_away_makes_an_op_dead_and_live_again():
    document = chained()
    for operand, ties in ("%x", False), ("%t999", True):
        document.chunks[0].solved(Shapes)
        document.edit(TextEdit(Span((1001, 0), (1002, 0)), f"%t1000 = stablehlo.abs {operand} : {V}\n"))
        assert is_tied(document.chunks[0]) == ties


def test_an_edit_that_kills_nothing_looks_only_at_its_neighbours(monkeypatch):
    document = chained()
    assert is_tied(document.chunks[0])
    asked, is_live = [], liveness.Liveness._is_live
    monkeypatch.setattr(liveness.Liveness, "_is_live", lambda *given: asked.append(given) or is_live(*given))
    document.edit(TextEdit(Span((1001, 0), (1002, 0)), f"%t1000 = stablehlo.negate %t999 : {V}\n"))
    assert is_tied(document.chunks[0])
    assert len(asked) <= 3


@pytest.mark.parametrize(
    ("literal", "type", "expected"),
    [
        ("false", "i1", "[y[0]]"),
        ("true", "i1", "[x[0]]"),
        ("false", "1xi1", "[x[0]]"),
        ("false", "2x2xi1", "[x[0]]"),
        ("", "0xi1", "[y[0]]"),
    ],
)
def test_a_condition_that_is_not_a_scalar_is_true_unless_empty(literal, type, expected):
    chunk = chunk_of(f"""
        func.func @main(%x: {V}, %y: {V}) {{
          %p = "tf.Const"() {{value = dense<{literal}> : tensor<{type}>}} : () -> tensor<{type}>
          %r = "tf.If"(%p, %x, %y) {{then_branch = @a, else_branch = @b}} : (tensor<{type}>, {V}, {V}) -> {V}
          return
        }}
        func.func private @a(%a: {V}, %b: {V}) -> {V} {{ return %a : {V} }}
        func.func private @b(%a: {V}, %b: {V}) -> {V} {{ return %b : {V} }}""")
    assert chunk.solved(Shapes).shape_text(value(chunk, "%r")) == expected


MISFIT = f"%bad = stablehlo.add %x, %longer : {V}"
LOOPS = {
    "for": f"scf.for %i = %zero to %BOUND step %one {{\n{MISFIT}\n}}",
    "while": f"""%w = scf.while (%i = %zero) : (index) -> index {{
        %go = arith.cmpi slt, %i, %BOUND : index
        scf.condition(%go) %i : index
      }} do {{
      ^bb0(%j: index):
        {MISFIT}
        %next = arith.addi %j, %one : index
        scf.yield %next : index
      }}""",
}


@pytest.mark.parametrize("loop", LOOPS.values(), ids=LOOPS)
@pytest.mark.parametrize(("bound", "count"), [("zero", 0), ("one", 1), ("n", 1)])
def test_a_loop_that_runs_no_times_has_no_mismatch(loop, bound, count):
    text = clean(f"""
        func.func @f(%x: {V}, %extra: tensor<1xf32>, %n: index) {{
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %longer = stablehlo.concatenate %x, %extra, dim = 0 : ({V}, tensor<1xf32>) -> {V}
          {loop.replace("BOUND", bound)}
          return
        }}""")
    assert not chunk_errors(chunk_of(text))
    assert len(diagnostics(text, "shape-mismatch")) == count
