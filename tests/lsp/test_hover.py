"""Hover on ops, symbols, blocks and aliases, over stdio."""

import pytest


async def test_an_op_shows_its_values_attributes_callee_and_source(editor, tmp_path):
    (tmp_path / "model.py").touch()
    text = """
        #mode = "fast"
        func.func private @g(i1) -> i8
        func.func @f(%a: i1) {
          %b = func.c¦all @g(%a) {mode = #mode, pure} : (i1) -> i8 loc(callsite("dense"("model.py":7:3) at "lib/gone.py":1:1))
          return
        }
    """
    await editor.open(text, (tmp_path / "a.mlir").as_uri())
    hover = await editor.hover()
    link = f"**Source** [`model.py:7`]({(tmp_path / 'model.py').as_uri()}#L7,3)\n\n**Called from** `gone.py:1`"
    for part in "func.call", "%a : i1", "%b : i8", 'mode = "fast"\npure', "**Calls** [`@g`]", "`dense`", link:
        assert part in hover


async def test_a_symbol_and_a_block_show_their_headers_and_users(editor):
    await editor.open("""
        func.func @f(%a: i1) -> i1 {
          %b = call ¦@f(%a) : (i1) -> i1
          cf.br ¦^exit(%b : i1)
        ^exit(%c: i1):
          return %c : i1
        }
    """)
    symbol, block = await editor.hover(), await editor.hover(1)
    for part in "\nfunc.func @f(%a: i1) -> i1\n", "1 argument and 6 lines", "`func.call` on line 2":
        assert part in symbol
    assert "\n^exit(%c: i1):\n" in block
    assert "`cf.br` on line 3" in block


async def test_an_alias_is_shown_in_full(editor):
    await editor.open("!bit = i1\n!pair = tuple<!bit, !bit>\nfunc.func private @f(¦!pair)")
    hover = await editor.hover()
    assert "!pair = tuple<!bit, !bit>" in hover
    assert "tuple<i1, i1>" in hover


async def test_a_loops_argument_has_the_users_of_both_regions(editor):
    await editor.open("%x = my.op\n%r = stablehlo.while(¦%i = %x) : i1\n cond {\n  my.a %i\n} do {\n  my.b %i\n}")
    assert "`my.b` on line 6" in await editor.hover()


@pytest.mark.parametrize("body", [f'"0x{"AB" * 200_000}"', str([171] * 50_000)], ids=["hex", "list"])
async def test_a_huge_constant_is_summarised(editor, body):
    constant = f"dense<{body}> : tensor<50000xi32>"
    await editor.open(f"""
        ¦#w = {constant}
        memref.global ¦@g : memref<50000xi32> = dense<{body}>
        %0 = ¦arith.constant de¦nse<{body}> : tensor<50000xi32>
        %1 = ¦"tf.Const"() <{{value = {constant}}}> : () -> tensor<50000xi32>
    """)
    for mark in range(len(editor.marks)):
        hover = await editor.hover(mark)
        assert "dense<…50,000 elements…>" in hover
        assert len(hover) < 800


async def test_a_huge_header_is_cut_off(editor):
    await editor.open(f"func.func ¦@f({', '.join(f'%a{n}: i1' for n in range(5000))}) {{\n  return\n}}")
    hover = await editor.hover()
    assert "5,000 arguments" in hover
    assert len(hover) < 1000


async def test_the_users_text_stays_text(editor):
    await editor.open('%0 = ¦"my.op"() {s = "``` [x](command:evil)"} : () -> i1 loc("`[y](z)"("[a](b).py":1:1))')
    hover = await editor.hover()
    assert '````mlir\ns = "``` [x](command:evil)"\n````' in hover
    assert "`` `[y](z) ``" in hover
    assert "`[a](b).py:1`" in hover


async def test_an_island_stands_for_the_op_that_it_wraps(editor):
    await editor.open('%0, %c = ¦tf_executor.island wraps "tf.N¦oOp"() : () -> i1 loc("model.py":3:1)')
    assert await editor.hover() == await editor.hover(1)
    assert "tf_executor.island wraps tf.NoOp" in await editor.hover()
    assert "`model.py:3`" in await editor.hover()


async def test_a_value_names_its_op_only_away_from_it(editor):
    await editor.open('¦%a = my.op loc("dense")\nmy.use ¦%a')
    here, away = await editor.hover(), await editor.hover(1)
    assert "**Unique name** `dense`" in here
    assert "Defined" not in here
    assert "**Defined** by [`my.op` on line 1]" in away


async def test_a_control_token_shows_the_op_that_it_stands_for(editor):
    await editor.open("""
        %x, %ready = tf_executor.island wraps "tf.Const"() : () -> tensor<f32>
        ¦%done = tf_executor.island(%ready) wraps "tf.Print"(¦%x) : (tensor<f32>) -> ()
    """)
    token = await editor.hover()
    assert "**Signals** that `tf.Print` has run" in token
    assert "```mlir\n%x : tensor<f32>\n```" in token
    assert "Signals" not in await editor.hover(1)
