"""The `op-` diagnostics follow a file's first ones, and then each edit."""

from lsprotocol import types


async def test_a_mistake_is_shown_and_goes_when_it_is_mended(editor):
    filler = "// A file of some length.\n" * 50
    [warning] = await editor.open(f"{filler}func.func @f(%a: i32) -> ¦f32¦ {{\n  return %a : i32\n}}\n")
    assert (warning.code, warning.severity) == ("op-yield", types.DiagnosticSeverity.Warning)
    assert await editor.replace(*editor.marks, "i32") == []
