"""What the reader makes of valid text, in dialects that it knows and that it does not."""

import pytest

from marks import chunk_of, clean, value
from mlir_analysis import parse
from mlir_analysis.analyses.verification import chunk_errors
from mlir_analysis.ir.functions import argument_attribute, is_output, is_public
from mlir_analysis.ir.types import type_of
from mlir_analysis.lexical import without_comments
from snapshot import snapshot


def read(text):
    chunk = chunk_of(text)
    assert [each.message for each in chunk_errors(chunk)] == []
    return chunk


def in_function(body):
    return read(
        f"func.func @f(%a: i32, %i: index, %t: tensor<?x4xf32>, %m: memref<4xf32>, %p: i1) {{\n{clean(body)}\n}}"
    )


def users(chunk, name):
    return [user.name for user, _ in value(chunk, name).uses()]


def test_the_generic_form_in_full():
    chunk = read("""
        "my.func"() <{sym_name = "f", note = "a } %b // c"}> ({
        ^entry(%x: i32 loc("x")):
          %pair:2, %one = "my.three"(%x) {tag} : (i32) -> (i8, i16, i1) loc(#here)
          "my.jump"(%pair#1)[^next] : (i16) -> ()
        ^next:
          "my.end"(%pair#0, %one) : (i8, i1) -> ()
        }, {}) : () -> ()
        #here = loc("a.py":1:2)
        {-# dialect_resources: { builtin: { blob: "0x04000000FF" } } #-}
    """)
    [function] = chunk.body.ops
    assert (function.form.symbol.name, len(function.regions), function.form.attribute("note")) == (
        "f",
        2,
        "a } %b // c",
    )
    assert [label.name for label in function.regions[0].labels] == ["^entry", "^next"]
    assert [(each.type, each.index) for each in value(chunk, "%one").op.results] == [("i8", 0), ("i16", 1), ("i1", 2)]
    assert (users(chunk, "%pair"), users(chunk, "%pair#1")) == (["my.end"], ["my.jump"])


@pytest.mark.parametrize(
    ("op", "type"),
    [
        ("%r = arith.cmpi slt, %a, %a : i32", "i1"),
        ("%r = arith.cmpf oeq, %t, %t : tensor<?x4xf32>", "tensor<?x4xi1>"),
        ("%r = arith.constant true", "i1"),
        ("%r = arith.index_cast %a : i32 to index", "index"),
        ("%r = arith.constant dense<> : tensor<0xf32>", "tensor<0xf32>"),
        ("%r = tensor.extract %t[%i, %i] : tensor<?x4xf32>", "f32"),
        ("%r = tensor.dim %t, %i : tensor<?x4xf32>", "index"),
        ("%r = memref.load %m[%i] : memref<4xf32>", "f32"),
        ("%r = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)", "index"),
        ("%r = shape.shape_of %t : tensor<?x4xf32> -> tensor<2xindex>", "tensor<2xindex>"),
        ("%r = stablehlo.tanh %t : tensor<?x4xf32>", "tensor<?x4xf32>"),
        ("%r = linalg.copy ins(%t : tensor<?x4xf32>) outs(%t : tensor<?x4xf32>) -> tensor<?x4xf32>", "tensor<?x4xf32>"),
        ("%r = llvm.getelementptr %x[1] : (!llvm.ptr) -> !llvm.ptr, f32\n%x = llvm.mlir.zero : !llvm.ptr", "!llvm.ptr"),
        ("%r = my.convert %a : i32 -> !my.url<http://b>", "!my.url<http://b>"),
        ("%r = my.make : !my.thing", "!my.thing"),
        ("%r = my.test %a : i32", None),
        ("%r = my.test %a : i32\nfunc.return %r : i1", "i1"),
        ("%r = my.blob : !my.buffer = dense<1> : tensor<4xi8>", None),
        ("%r = my.import %a : i32 -> tensor<4xi8> in !my.resource", None),
        ('%r = "my.op"() : () -> token', "token"),
        ("%r = my.op\n    %a,\n    %a // why\n    : (i32, i32)\n    -> f16", "f16"),
        ("scf.for %r = %a to %a step %a : i32 {\n}", "i32"),
        ("%0 = scf.for %k = %i to %i step %i iter_args(%r = %a) -> i32 {\n  scf.yield %r : i32\n}", "i32"),
        ("async.execute(%x as %r: !async.value<f32>) {\n  async.yield\n}\n%x = my.make", "f32"),
        ("%r:2 = tf_device.replicate([%a, %a] as %b: i32) {n = 2} {\n  tf_device.return %b : i32\n}", "i32"),
        ("%r, %c = tf_executor.island {\n  tf_executor.yield %a : i32\n}", "i32"),
    ],
)
def test_a_type_is_given_only_where_it_is_certain(op, type):
    chunk = chunk_of(f"my.graph @g(%a: i32, %i: index, %t: tensor<?x4xf32>, %m: memref<4xf32>) {{\n{op}\n}}")
    assert (chunk_errors(chunk), type_of(value(chunk, "%r"))) == ([], type)


@pytest.mark.parametrize(
    "header",
    [
        "my.loop %v = %i to %i",
        'my.loop %v loc("v") = %i to %i',
        "my.loop (%v, %w) in (%i, %i)",
        "my.loop carrying(%v = %a) -> i32",
        "my.scope (%a as %v: i32)",
        "my.scope (%v: i32)",
        "my.scope with(%u = %a, %v)",
        'my.module @inner(in %v "v" : i32, out y: i32)',
        "my.grid blocks(%u) in (%i)\nthreads(%v) in (%i)",
        "linalg.map ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) (%v: f32)",
        "my.choose %a : i32\n  present=",
    ],
)
def test_a_header_binds_its_regions_arguments(header):
    label = "^bb0(%v: i32):\n" if header.endswith("=") else ""
    chunk = in_function(f"{header} {{\n{label}  my.use %v, %a\n}}")
    assert (users(chunk, "%v"), users(chunk, "%a")[-1]) == (["my.use"], "my.use")


@pytest.mark.parametrize(
    "body",
    [
        "my.each item %x of %a {\n  my.use %x\n}",
        "my.table %a {\n  default: ^next(%a : i32)\n}\n^next(%n: i32):\nreturn",
        "my.copy {\n  %a[%i] -> %a[%i],\n  %a[%i] -> %a[%i]\n}",
        "my.rows {\n  %a -> %a\n}",
        '%r = my.execute(%a) device("CPU:0")\n  "tf.Neg"(%a) {T = i32} : 1',
        "%r = my.fill %a : i32 -> %other as !my.buffer{%i}",
        '%r = my.match ops{["func.return"]} in %a : (i32) -> i32',
        '  %r = "my.op"() {\n  size = 1\n} : () -> i32',
        "%r = arith.constant 1 : i32\nmy.launch<<<%r, %r>>> {\n  my.end\n}",
        "%r = scf.if %p -> i32 {\n  %r = arith.constant 1 : i32\n  scf.yield %r : i32\n} else {\n  scf.yield %a : i32\n}",
        "cf.br ^b\n^a:\n  my.use %late\n  return\n^b:\n  %late = my.make\n  cf.br ^a",
        "my.graph {\n  %x = my.register %y : i1\n  %y = my.not %x : i1\n}",
        'my.print "100% \\22sure\\22 \\E2\\9C\\93 @nobody #none"',
        "%r = arith.constant dense_resource<__elided__> : tensor<9xf32>",
    ],
)
def test_what_we_merely_do_not_know_is_no_error(body):
    assert chunk_errors(chunk_of(f"func.func @f(%a: i32, %i: index, %p: i1) {{\n{body}\n}}")) == []


def test_syntax_of_2020():
    chunk = read("""
        !handle = type tensor<!tf.resource<tensor<f32>>>
        func @main(%h: !handle, %p: i1) -> !handle {
          cond_br %p, ^a(%h : !handle), ^b
        ^a(%x: !handle):
          return %x : tensor<!tf.resource<tensor<f32>>>
        ^b:
          br ^a(%h : !handle)
        }
    """)
    assert value(chunk, "%h").type == "tensor<!tf.resource<tensor<f32>>>"
    assert (users(chunk, "%h"), is_output(value(chunk, "%x")), is_output(value(chunk, "%h"))) == (
        ["cf.cond_br", "cf.br"],
        True,
        False,
    )


def test_a_function_on_one_line():
    chunk = read(
        "func.func @f(%a: i8) -> i8 { %b = arith.addi %a, %a : i8 my.note %b return %b : i8 } func.func private @g()"
    )
    assert users(chunk, "%b") == ["my.note", "func.return"]
    assert [is_public(op) for op in chunk.body.ops] == [True, False]


def test_a_bare_op_after_a_generic_one_on_its_line():
    assert users(in_function('%b = "my.op"() : () -> i32  return %b : i32'), "%b") == ["func.return"]


def test_a_symbol_may_end_in_a_keyword():
    assert len(read("module @no_attributes {\n  my.op\n}").body.ops[0].regions) == 1


def test_an_island_is_the_op_that_it_wraps():
    chunk = in_function("""
        tf_executor.graph {
          %x, %done = tf_executor.island wraps "tf.Neg"(%a) : (i32) -> i32
          %y, %end = tf_executor.island(%done) wraps "tf.Abs"(%x) : (i32) -> i32
          tf_executor.fetch
        }
    """)
    op = value(chunk, "%y").op
    assert (op.name, [each.name for each in op.operands]) == ("tf.Abs", ["%x", "%done"])
    assert value(chunk, "%done").type == "!tf_executor.control"


def test_operands_written_in_pairs_are_numbered_as_mlir_does():
    chunk = in_function(
        "%r:2 = stablehlo.reduce(%t init: %a), (%m init: %i) applies stablehlo.add : (tensor<?x4xf32>, memref<4xf32>, i32, index) -> (i1, i1)"
    )
    assert [each.name for each in value(chunk, "%r").op.operands] == ["%t", "%m", "%a", "%i"]


@pytest.mark.parametrize(
    "text",
    [
        "func.func @f(%a: i8, %b: i8 {my.id = 7 : i64}) {\n}",
        '"func.func"() <{arg_attrs = [{}, {my.id = 7}], sym_name = "f"}> ({\n^bb0(%a: i8, %b: i8):\n}) : () -> ()',
    ],
)
def test_an_arguments_attributes(text):
    chunk = read(text)
    assert [argument_attribute(value(chunk, name), "my.id") for name in ("%a", "%b")] == [None, 7]


def test_keyword_clauses_are_found_past_a_large_constant():
    [op] = read(f'%c = my.constant dense<"0x{"AB" * 200_000}">, dims = [1, 2] : i1').body.ops
    assert op.form.attribute("dims") == (1, 2)


def test_chunks_and_pass_dumps():
    document = parse(
        "%a = my.op\n// -----\n%a = my.op\n// -----// IR Dump After CSE (cse) //----- //\nfunc.call @gone() : () -> () loc(#gone)\n"
    )
    assert [(chunk.start, chunk.dump, chunk_errors(chunk)) for chunk in document.chunks] == [
        (0, None, []),
        (1, None, []),
        (3, "After CSE (cse)", []),
    ]


PLAIN = 'func.func @f(%a: i32) { // 名前 \f \u2028 😀\n  %b = my.op "é" %a : i32\n  return %c : i32\n}\n'


@pytest.mark.parametrize("text", [PLAIN.replace("\n", "\r\n"), PLAIN.replace("\n", "\r"), PLAIN.replace("  ", "\t\t")])
def test_line_ends_and_tabs_change_nothing(text):
    assert snapshot(parse(text)) == snapshot(parse(PLAIN))


def test_a_byte_order_mark_is_a_blank():
    assert [each.span for each in chunk_errors(parse("\ufeff" + PLAIN).chunks[0])] == [((2, 9), (2, 11))]


@pytest.mark.parametrize(
    "header",
    [
        'torch.global_slot "private" @s : !torch.int',
        "vm.global.ref mutable @s : !vm.ref<?>",
        "my.dispatch_table private @s",
        'emit.file "a.sv" sym @s {\n}',
    ],
)
def test_a_symbol_may_be_defined_after_keywords_and_strings(header):
    chunk = read(f"{header}\n%0 = my.get @s : i32")
    definition, user = chunk.body.ops
    assert [op for op, _ in chunk.symbols.uses(definition)] == [user]


@pytest.mark.parametrize("text", ["vm.export @s", 'spirv.EntryPoint "GLCompute" @s', "sv.ifdef @s {\n}"])
def test_some_ops_only_refer_to_their_leading_symbol(text):
    chunk = read(f"{text}\nmy.func @s()")
    user, definition = chunk.body.ops
    assert [op for op, _ in chunk.symbols.uses(definition)] == [user]


def test_successors_may_stand_in_braces():
    chunk = in_function("""
        vm.br_table %a {
          default: ^one(%a : i32),
          0: ^two
        } {note = "^three"}
        ^one(%b: i32):
        ^two:
    """)
    table = next(op for op in chunk.body.walk_ops() if op.name == "vm.br_table")
    assert [(each.label, list(each.operands)) for each in table.form.successors] == [("^one", [1]), ("^two", [])]


def test_named_regions_belong_to_the_op_above():
    chunk = read("""
        tt.func @f(%a: i32) {
          ttg.warp_specialize(%a)
          default {
            ttg.warp_yield
          }
          partition0(%x: i32 loc("x"("f"))) num_warps(4) {
            my.use %x
          }
          partition1() num_warps(1) {
            ttg.warp_return
          } : (i32) -> ()
          tt.return
        }
    """)
    op, _ = chunk.body.ops[0].regions[0].ops
    assert [[each.name for each in region.arguments] for region in op.regions] == [[], ["%x"], []]


def test_regions_may_stand_in_a_list():
    case = "case (a) {\n%b = my.one\nmy.use %b\n}"
    for text in (f"my.switch [\n{case},\n{case}\n]", f"my.switch [{case}, {case}]".replace("\n", " ")):
        [op] = read(text).body.ops
        assert [len(region.ops) for region in op.regions] == [2, 2]


@pytest.mark.parametrize(
    "text",
    [
        "%s = stablehlo.reduce(%a init: %a) across dimensions = [0] : (i32, i32) -> i32\n"
        'reducer(%x: i32 loc("x"), %y: i32 loc("y")) {\n  stablehlo.return %y : i32\n}',
        "my.run (%x, %y) in (%w = %i, %h = %i)",
        "func.call @loc(%a) : (i32) -> ()\n} func.func private @loc(i32) func.func @g() {",
        "%r = linalg.map { arith.negf {x} } ins(%t : tensor<?x4xf32>) outs(%t : tensor<?x4xf32>)",
        "my.op {\n        a = 1\n}\nmy.op {\n  b = [\n1]} ins(%a)",
        '"my.op"() {u = #my.path<a/b//c>} : () -> ()',
        '"my.op"() {u = #my.path<a,\n  b//c>} : () -> ()',
        '"my.op"() {u = #my.list<a, // one (of two)\n  b>} : () -> ()',
    ],
)
def test_unusual_but_valid_text(text):
    in_function(text)


def test_an_outdented_brace_may_close_a_dictionary():
    chunk = read("func.func @f() {\n    my.op {\n    a = 1\n  }\n  return\n}")
    assert [op.name for op in chunk.body.walk_ops()] == ["func.func", "my.op", "func.return"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a #my.path<a/b//c> // d", "a #my.path<a/b//c> "),
        ("!my.t<x<y>//z> // d\ne", "!my.t<x<y>//z> \ne"),
        ("#my.path<a//b,\nc> // d", "#my.path<a//b,\nc> "),
        ('"a//b" // "c', '"a//b" '),
        ("tensor<4x // a > b\nf32>", "tensor<4x \nf32>"),
        ("#my.open<a // b", "#my.open<a "),
    ],
)
def test_slashes_in_a_string_or_a_dialects_text_are_no_comment(text, code):
    assert without_comments(text) == code
