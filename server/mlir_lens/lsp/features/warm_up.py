"""Builds ahead of time what would otherwise be built in the middle of the first open, key or hover."""

import asyncio
from collections.abc import Iterator
from threading import Thread

from lsprotocol import types

from mlir_analysis import default_registry, diagnostics, parse
from mlir_analysis.attributes import parse_attribute
from mlir_analysis.attributes.locations import parse_location

from ..server import LensServer

_PAUSE = 0.2
"""After this many seconds with nothing to analyse, the user has stopped typing."""
_BETWEEN_STEPS = 0.002
_USUAL_DIALECTS = (
    "scf",
    "cf",
    "affine",
    "memref",
    "tensor",
    "vector",
    "linalg",
    "math",
    "bufferization",
    "llvm",
    "gpu",
    "tosa",
)
_LIT_SAMPLE = """
// RUN: mlir-opt %s | FileCheck %s
// CHECK-LABEL: @main
func.func @main() {
  // CHECK: %[[A:.*]] = memref.alloc
  %a = memref.alloc() : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
"""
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
    _load_when_idle(server)
    diagnostics(parse(_SAMPLE))  # Shape rules are imported when a dialect is first met.
    protocol = server.protocol  # cattrs builds a function for each class on first use.
    for method in types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE:
        protocol.structure_message({"jsonrpc": "2.0", "method": method, "params": _PARAMS})
    protocol.structure_message({"jsonrpc": "2.0", "id": 0, "method": types.TEXT_DOCUMENT_HOVER, "params": _PARAMS})
    start = types.Position(0, 0)
    hover = types.Hover(types.MarkupContent(types.MarkupKind.Markdown, ""), types.Range(start, start))
    protocol.to_json(hover)


def _later_steps() -> Iterator[object]:
    """What many files need but a model dump does not. Each step is short."""
    yield from default_registry().dialects()
    for name in _USUAL_DIALECTS:
        yield list(default_registry().declarations(name))
    yield diagnostics(parse(_LIT_SAMPLE))
    Thread(target=_build_grammars, daemon=True).start()


def _build_grammars() -> None:
    """Lark builds its tables on first use, which is no short step."""
    parse_location("loc(fused[])")
    parse_attribute("affine_set<(i) : (i >= 0)>")


def _load_when_idle(server: LensServer) -> None:
    """Takes the later steps once a file is open, and only while no file is being analysed."""
    steps, done = _later_steps(), object()
    timer: asyncio.TimerHandle | None = None

    def schedule(delay: float | None) -> None:
        nonlocal timer
        if timer:
            timer.cancel()
        timer = None if delay is None else asyncio.get_running_loop().call_later(delay, step)

    def step() -> None:
        if next(steps, done) is not done:
            schedule(_BETWEEN_STEPS)

    server.on_analysed.append(lambda: schedule(_PAUSE))
    server.on_busy.append(lambda _, is_busy: schedule(None if is_busy else _PAUSE))
