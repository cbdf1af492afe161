"""Builds ahead of time what would otherwise be built in the middle of the first open, key or hover."""

import asyncio
from collections.abc import Callable
from functools import partial

from lsprotocol import types

from mlir_analysis import diagnostics, parse
from mlir_analysis.attributes import parse_attribute
from mlir_analysis.attributes.locations import parse_location

from ..server import LensServer

_PAUSE = 0.3
"""After this many seconds with nothing to analyse, the user has stopped typing."""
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
    _build_grammars_when_idle(server)
    diagnostics(parse(_SAMPLE))  # Shape rules are imported when a dialect is first met.
    protocol = server.protocol  # cattrs builds a function for each class on first use.
    for method in types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE:
        protocol.structure_message({"jsonrpc": "2.0", "method": method, "params": _PARAMS})
    protocol.structure_message({"jsonrpc": "2.0", "id": 0, "method": types.TEXT_DOCUMENT_HOVER, "params": _PARAMS})
    start = types.Position(0, 0)
    hover = types.Hover(types.MarkupContent(types.MarkupKind.Markdown, ""), types.Range(start, start))
    protocol.to_json(hover)


def _build_grammars_when_idle(server: LensServer) -> None:
    """Only unusual attributes and locations need Lark's tables, so each is built in a pause after a file is open."""
    steps: list[Callable[[], object]] = [
        partial(parse_location, "loc(unknown)"),
        partial(parse_attribute, "affine_set<(i) : (i >= 0)>"),
    ]
    timer: asyncio.TimerHandle | None = None

    def wait(is_busy: bool = False) -> None:
        nonlocal timer
        if timer:
            timer.cancel()
        if steps and not is_busy:
            timer = asyncio.get_running_loop().call_later(_PAUSE, build)

    def build() -> None:
        steps.pop(0)()
        wait()

    server.on_analysed.append(wait)
    server.on_busy.append(lambda _, is_busy: wait(is_busy))
