"""Builds at start-up what would otherwise be built in the middle of the first open, key or hover."""

from lsprotocol import types

from mlir_analysis import diagnostics, parse
from mlir_analysis.attributes import parse_attribute
from mlir_analysis.attributes.locations import parse_location

from ..server import LensServer

_SAMPLE = """
func.func @main(%a: tensor<?xf32>) {
  %0 = "tf.Neg"(%a) : (tensor<?xf32>) -> tensor<?xf32>
  %1 = stablehlo.negate %0 : tensor<?xf32>
  %2 = arith.negf %1 : tensor<?xf32>
  return
}
"""
_POSITION = {"line": 0, "character": 0}
_DOCUMENT = {"uri": "", "languageId": "", "version": 0, "text": ""}
_PARAMS = {
    "textDocument": _DOCUMENT,
    "position": _POSITION,
    "contentChanges": [{"range": {"start": _POSITION, "end": _POSITION}, "text": ""}],
}


def register(server: LensServer) -> None:
    """Answers nothing: it only does the work, once."""
    # Lark builds its tables, and cattrs a function for each class, on first use.
    parse_attribute("[]")
    parse_location("loc(unknown)")
    diagnostics(parse(_SAMPLE))  # Shape rules are imported when a dialect is first met.
    protocol = server.protocol
    for method in types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE:
        protocol.structure_message({"jsonrpc": "2.0", "method": method, "params": _PARAMS})
    protocol.structure_message({"jsonrpc": "2.0", "id": 0, "method": types.TEXT_DOCUMENT_HOVER, "params": _PARAMS})
    start = types.Position(0, 0)
    hover = types.Hover(types.MarkupContent(types.MarkupKind.Markdown, ""), types.Range(start, start))
    protocol.to_json(hover)
