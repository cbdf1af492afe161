"""Diagnostics follow the text, over stdio."""

from editor import span

FUNCTION = """
    func.func @f(%a: i32) -> i32 {
      %b = arith.addi %a, ¦%a¦ : i32
      return ¦%b : i32
    }
"""


async def test_an_error_comes_and_goes_with_the_edit(editor):
    assert await editor.open(FUNCTION) == []
    start, end, _ = editor.marks
    [error] = await editor.replace(start, end, "%z")
    assert (error.code, span(error.range)) == ("value-undefined", (start, end))
    assert await editor.replace(start, end, "%a") == []


async def test_hover_works_below_a_half_typed_op(editor):
    await editor.open(FUNCTION)
    [error] = await editor.replace((1, 0), (1, 0), '  %half = "tf.Neg"(%a\n')
    assert error.range.start.line == 1
    editor.marks = [(3, 10)]
    assert "%b : i32" in await editor.hover()
