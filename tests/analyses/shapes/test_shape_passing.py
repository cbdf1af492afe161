"""Shapes pass through dispatches, manual computations, and ops that have only their traits."""

import pytest

from marks import chunk_of, value
from mlir_analysis import parse
from mlir_analysis.analyses.shapes import Shapes
from mlir_analysis.analyses.shapes.sharding import sharding_of
from mlir_analysis.analyses.shapes.what_if import what_if
from mlir_analysis.syntax.buffer import Span, TextEdit

V = "tensor<?xf32>"
BOUND = f"!iree_tensor_ext.dispatch.tensor<readonly:{V}>"
PROGRAM = f"""flow.executable private @e {{
  flow.executable.export public @kernel
  builtin.module {{
    func.func @kernel(%size: index, %in: {BOUND}, %out: {BOUND}) {{
      %tile = tensor.empty(%size) : {V}
      return
    }}
  }}
}}
util.func public @main(%view: !hal.buffer_view) -> {V} {{
  %n = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  %x = hal.tensor.import %view : !hal.buffer_view -> {V}{{%n}}
  %twice = arith.addi %n, %n : index
  %r = flow.dispatch @e::@kernel[%n](%twice, %x) : (index, {V}{{%n}}) -> {V}{{%twice}}
  %tied = flow.dispatch.workgroups[%n](%r, %n) : ({V}{{%twice}}, index) -> %r{{%twice}} = (%p: {BOUND}, %i: index) {{
    %local = tensor.empty(%i) : {V}
    flow.return
  }}
  util.return %tied : {V}
}}"""


def shapes(chunk, *names):
    return [chunk.solved(Shapes).shape_text(value(chunk, name)) for name in names]


def test_a_dispatch_gives_its_sizes_to_its_function_or_region():
    chunk = chunk_of(PROGRAM)
    assert shapes(chunk, "%x", "%in", "%local") == ["[view[0]]"] * 3
    assert shapes(chunk, "%r", "%tile", "%out", "%p", "%tied") == ["[2 * view[0]]"] * 5


def test_an_edit_reaches_the_function_that_is_dispatched():
    document = parse(PROGRAM)
    shapes(document.chunks[0], "%tile")
    document.edit(TextEdit(Span((12, 0), (13, 0)), "%twice = arith.muli %n, %n : index\n"))
    assert shapes(document.chunks[0], "%tile") == ["[view[0] * view[0]]"]
    document.edit(TextEdit(Span((13, 0), (14, 0)), f"%r = flow.tensor.empty : {V}{{%n}}\n"))
    assert shapes(document.chunks[0], "%tile") == ["[size]"]


@pytest.mark.parametrize("name", ["view", "view[0]"])
def test_a_buffer_view_can_be_bound(name):
    sizes, mismatches = what_if([chunk_of(PROGRAM)], {name: (3,)})
    assert not mismatches
    assert {size.value.name: size.shape for size in sizes}["%tile"] == "6xf32"


M = "tensor<?x6xf32>"
SHARDED = f"""
    sdy.mesh @mesh = <["a"=2, "b"=4]>
    func.func @main(%x: {M} {{sdy.sharding = #sdy.sharding<@mesh, [{{"a"}}, {{}}]>}}) {{
      %set = sdy.sharding_constraint %x <@mesh, [{{"a", "b":(1)2, ?}}p1, {{"b":(2)2}}]> : {M}
      %own = stablehlo.abs %x {{sdy.sharding = #sdy.sharding_per_value<[<mesh<["c"=4]>, [{{}}, {{"c"}}]>]>}} : {M}
      %lost = sdy.reshard %x <@other, [{{"a"}}, {{}}]> : {M}
      %whole = sdy.manual_computation(%x) in_shardings=[<@mesh, [{{"a", "b"}}, {{}}]>]
          out_shardings=[<@mesh, [{{"a"}}, {{}}]>] manual_axes={{"a"}} (%part: {M}) {{
        sdy.return %part : {M}
      }} : ({M}) -> {M}
      return
    }}"""


def test_a_manual_computation_sees_its_own_part():
    assert shapes(chunk_of(SHARDED), "%set", "%part", "%whole") == ["[x[0], 6]", "[x[0] // 2, 6]", "[x[0], 6]"]


@pytest.mark.parametrize(
    ("name", "parts"),
    [("%x", [2, 1]), ("%set", [4, 2]), ("%own", [1, 4]), ("%part", [4, 1]), ("%whole", [2, 1]), ("%lost", None)],
)
def test_the_parts_that_a_value_is_split_into(name, parts):
    sharding = sharding_of(value(chunk_of(SHARDED), name))
    assert (sharding and sharding.parts) == parts


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        (f'"complex.add"(%x, %x) : ({V}, {V}) -> {V}', "[x[0]]"),
        (f'"tf.BesselJ0"(%x) : ({V}) -> {V}', None),
        (f'"sparse_tensor.load"(%x) : ({V}) -> {V}', "[x[0]]"),
        (f'"my.op"(%x) : ({V}) -> {V}', None),
    ],
)
def test_an_op_without_a_rule_goes_by_its_traits(op, expected):
    assert shapes(chunk_of(f"func.func @f(%x: {V}) {{\n%r = {op}\nreturn\n}}"), "%r") == [expected]


def test_an_assertion_demands_what_it_tests():
    chunk = chunk_of(f"""
        func.func @f(%x: {V}, %y: {V}) {{
          %zero = arith.constant 0 : index
          %a = tensor.dim %x, %zero : {V}
          %b = tensor.dim %y, %zero : {V}
          %same = arith.cmpi eq, %a, %b : index
          cf.assert %same, "sizes differ"
          return
        }}""")
    assert shapes(chunk, "%y") == ["[x[0]]"]


def test_a_view_takes_no_bytes():
    chunk = chunk_of("""
        func.func @f() {
          %buffer = memref.alloc() : memref<2x4xf32>
          %view = memref.subview %buffer[0, 0] [1, 4] [1, 1] : memref<2x4xf32> to memref<1x4xf32, strided<[4, 1]>>
          return
        }""")
    assert {size.value.name: size.bytes for size in what_if([chunk], {})[0]} == {"%buffer": 32, "%view": 0}
