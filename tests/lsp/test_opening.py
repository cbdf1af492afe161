"""A file that has just been opened gets its errors first, and nothing is lost by that."""

from lsprotocol import types

from mlir_lens.lsp.server import TINY_FILE

TEST = (
    """// RUN: mlir-opt %s | FileCheck %s
// CHECK: return [[UNDEFINED]]
func.func @f(%a: tensor<?xf32>) -> tensor<?xf32> {
  ¦%b = math.exp %a : tensor<?xf32>
  %c = math.exp %misspelt : tensor<?xf32>
  return %b : tensor<?xf32>
}
"""
    + "// More.\n" * TINY_FILE
)


async def test_errors_come_first_and_then_stay_with_the_warnings(editor):
    published = []
    editor.client.listeners.append(published.append)
    try:
        await editor.open(TEST)
        await editor.replace((7, 0), (7, 0), " ")
    finally:
        editor.client.listeners.remove(published.append)
    codes = [[each.code for each in params.diagnostics] for params in published if params.uri == editor.uri]
    assert codes == [["value-undefined"], *[["value-undefined", "check-undefined"]] * 2]


async def test_a_hover_right_after_opening_says_all(editor):
    await editor.open(TEST)
    settled = await editor.hover()
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.document))
    item = types.TextDocumentItem(editor.uri, "mlir", 2, editor.buffer.text)
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    assert await editor.hover() == settled
    assert "**Shape**" in settled
