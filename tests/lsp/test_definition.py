"""Definition, references and highlights, over stdio. In each text the first mark is the definition."""

import pytest
from lsprotocol import types

from editor import span

NAMES = {
    "value": """
        func.func @f(¦%a: i32) -> i32 {
          %b = arith.addi ¦%a, ¦%a : i32  // %a
          return %b : i32
        }
        func.func @g(%a: i32) -> i32 { return %a : i32 }
    """,
    "value in a region, and before its definition": """
        hw.module @m() {
          my.always { my.use ¦%late }
          ¦%late = my.wire : i1
        }
    """,
    "argument of both regions of a loop": """
        func.func @f(%x: tensor<i1>) {
          %r = stablehlo.while(¦%i = %x) : tensor<i1>
           cond {
            stablehlo.return ¦%i : tensor<i1>
          } do {
            stablehlo.return ¦%i : tensor<i1>
          }
          return
        }
    """,
    "block": """
        func.func @f(%c: i1) {
          cf.br ^first
        ^first:
          cf.br ^last
        ^last:
          return
        }
        func.func @g(%c: i1) {
          cf.br ^first
        ^first:
          cf.br ^first
        ¦^last:
          cf.cond_br %c, ¦^last, ^first
        }
    """,
    "nested symbol": """
        module @outer {
          func.func private ¦@f()
          func.func @g() { call ¦@f() : () -> ()
            return }
        }
        func.func private @f()
        "my.launch"() {kernel = @outer::¦@f, other = @f, text = "@f"} : () -> ()
    """,
    "generic symbol": """
        "func.func"() <{function_type = () -> (), sym_name = ¦"a b"}> ({}) : () -> ()
        "func.call"() <{callee = ¦@"a b"}> : () -> ()
    """,
    "symbol that an unknown op names first": """
        func.func private ¦@f()
        my.entry_point ¦@f
        func.func @g() {
          my.notify ¦@f
          return
        }
    """,
    "type alias": """
        ¦!t = i32
        !tt = tuple<¦!t, !t.other>
        func.func private @f(¦!t) -> !tt attributes {text = "!t"}  // !t
    """,
    "attribute alias": """
        ¦#loc1 = loc("a")
        func.func @f(%a: i32 loc(¦#loc1)) {
          return loc(#loc12)
        } loc(¦#loc1)
        #loc12 = loc(fused[¦#loc1])
    """,
}


def starts(found):
    return [span(each.range).start for each in found]


async def references(editor, mark=0, declaration=True):
    return starts(await editor.ask("references", mark, context=types.ReferenceContext(declaration)))


@pytest.mark.parametrize("kind", NAMES)
async def test_every_mention_leads_to_the_others(editor, kind):
    assert await editor.open(NAMES[kind]) == []
    marks = editor.marks[::-1] if "before" in kind else editor.marks
    for mark in range(len(marks)):
        assert starts(await editor.ask("definition", mark)) == marks[:1]
        assert await references(editor, mark) == marks
        assert await references(editor, mark, declaration=False) == marks[1:]
        highlights = await editor.ask("documentHighlight", mark)
        assert starts(highlights) == marks
        assert [each.kind for each in highlights] == [3] + [2] * len(marks[1:])


async def test_a_group_has_all_uses_and_a_member_its_own(editor):
    await editor.open("""
        ¦%a:2 = "my.pair"() : () -> (i1, i8)
        "my.use"(¦%a#0, ¦%a#1, ¦%a) : (i1, i8, i1) -> ()
    """)
    group, first, second, bare = editor.marks
    assert await references(editor, 0) == editor.marks
    assert await references(editor, 1) == [group, first, bare]
    assert await references(editor, 2) == [group, second]


async def test_an_implied_control_token_is_defined_by_its_argument(editor):
    await editor.open("""
        tfg.func @f(%w: tensor<f32>, ¦%x: tensor<f32>) -> (tensor<f32>) {
          return(%x) [¦%x.ctl] : tensor<f32>
        }
    """)
    assert starts(await editor.ask("definition", 1)) == editor.marks[:1]
    assert await references(editor, 1) == editor.marks


async def test_a_symbol_in_an_alias_is_looked_up_where_the_alias_is_used(editor):
    await editor.open("""
        #target = #my.ref<¦@f>
        module {
          func.func private ¦@f()
          "my.op"() {to = #target} : () -> ()
        }
    """)
    assert starts(await editor.ask("definition")) == editor.marks[1:]
    assert await references(editor, 1, declaration=False) == editor.marks[:1]


async def test_nothing_is_found_for_unknown_names_blanks_and_other_chunks(editor):
    await editor.open("""
        %a = "my.op"() : () -> i1
        // -----
        "my.use"(¦%a)  ¦ : (i1) -> ()  // ¦%a
    """)
    for mark in range(3):
        assert await editor.ask("definition", mark) is None
        assert await editor.ask("documentHighlight", mark) is None


async def test_references_follow_edits(editor):
    await editor.open("func.func private ¦@f()\n")
    assert await references(editor) == [(0, 18)]
    await editor.replace((1, 0), (1, 0), "my.export @f\n")
    assert await references(editor) == [(0, 18), (1, 10)]
    await editor.replace((1, 0), (2, 0), "")
    assert await references(editor) == [(0, 18)]


async def test_an_op_leads_to_its_own_source_line_and_not_to_its_callers(editor, tmp_path):
    (tmp_path / "net").mkdir()
    for name in "net/layer.py", "train me.py":
        (tmp_path / name).touch()
    text = """
        func.func @f(%x: i1 ¦loc("train me.py":2:1)) {
          %0 = ¦arith.constant 1 : i32 ¦loc(#op)
          ¦return loc("gone.py":4:1)
        }
        #layer = loc("/another/machine/net/layer.py":12:5 to :20)
        ¦#op = loc("dense"(callsite(#layer at callsite("gone.py":1:1 at "train me.py":80:1))))
    """
    await editor.open(text, (tmp_path / "dump.mlir").as_uri())

    async def sources(mark):
        return [(each.uri, span(each.range).start) for each in await editor.ask("definition", mark)]

    own = [((tmp_path / "net/layer.py").as_uri(), (11, 4))]
    assert await sources(1) == await sources(2) == await sources(4) == own
    assert await sources(0) == [((tmp_path / "train me.py").as_uri(), (1, 0))]
    assert await sources(3) == [((tmp_path / "gone.py").as_uri(), (3, 0))]


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ('"/another/machine/model.py":1:1', ["model.py"]),
        (r'"C:\\work\\model.py":1:1', ["model.py"]),
        ('callsite("/env/site-packages/keras/model.py":1:1 at callsite("b.py":1:1 at "model.py":1:1))', ["b.py"]),
        ('fused[callsite("model.py":1:1 at "c.py":1:1), "b.py":1:1]', ["model.py", "b.py"]),
    ],
)
@pytest.mark.parametrize("scheme", ["file", "mlir-lens-bytecode"])
async def test_source_files_beside_the_dump(editor, tmp_path, location, expected, scheme):
    for name in "model.py", "b.py", "c.py":
        (tmp_path / name).touch()
    await editor.open(f'¦"my.op"() : () -> () loc({location})', f"{scheme}:{tmp_path}/dump.mlir")
    assert [each.uri for each in await editor.ask("definition")] == [(tmp_path / name).as_uri() for name in expected]


@pytest.mark.parametrize("location", ["unknown", '"<stdin>":1:1', "#circle", '"a\\00\\FF":99999999999999:1'])
async def test_a_location_that_names_no_file_leads_nowhere(editor, location):
    await editor.open(f'¦"my.op"() : () -> () loc({location})\n#circle = loc(callsite(#circle at #circle))')
    assert await editor.ask("definition") is None


async def test_accesses_through_aliases(editor):
    await editor.open("""
        !r = tensor<!tf_type.resource<tensor<f32>>>
        func.func @main(¦%v: !r, %other: !r, ¦%x: tensor<f32>) {
          %same = "tf.Identity"(¦%v) : (!r) -> !r
          ¦"tf.AssignVariableOp"(%same, %x) : (!r, tensor<f32>) -> ()
          %0 = ¦"tf.ReadVariableOp"(¦%v) : (!r) -> tensor<f32>
          %1 = "tf.ReadVariableOp"(%other) : (!r) -> tensor<f32>
          return
        }
    """)
    handle, _, copied, write, read, used = editor.marks
    assert starts(await editor.ask("implementation")) == [write, read]
    assert await references(editor) == [handle, copied, used]
    editor.configure({"references": {"throughAliases": True}})
    await editor.diagnostics()
    assert await references(editor) == [handle, write, read]
    assert len(await references(editor, 1)) == 2


async def test_a_function_that_is_dumped_alone_leads_to_its_callee_as_it_last_looked(editor):
    bodies = "func.func private @f()", "func.func private ¦@f()", "func.call ¦@f() : () -> ()", "func.func private @f()"
    await editor.open("".join(f"// -----// IR Dump After CSE (cse) //----- //\n{body}\n" for body in bodies))
    assert starts(await editor.ask("definition", 1)) == editor.marks[:1]
