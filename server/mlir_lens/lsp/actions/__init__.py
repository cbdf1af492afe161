"""Code actions. Each file has `offers(request)`, which is cheap and gives the actions that apply there."""

from collections.abc import Callable
from typing import NamedTuple

from lsprotocol import types

from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.rewrites.rewrite import Rewrite
from mlir_analysis.syntax.buffer import Span

from ..open_file import OpenFile


class ActionRequest(NamedTuple):
    """Where the user asked for code actions, and the diagnostics that the editor shows there."""

    file: OpenFile
    chunk: Chunk
    span: Span
    diagnostics: list[types.Diagnostic]


class Offer(NamedTuple):
    """An action that applies, with its edits not yet worked out."""

    title: str
    """Unique among the offers for one request."""
    kind: types.CodeActionKind
    rewrite: Callable[[], Rewrite]
    """Called only once the user has picked it, if the editor can wait that long."""
    fixes: tuple[types.Diagnostic, ...] = ()
    is_preferred: bool = False


class CommandOffer(NamedTuple):
    """An action that does more than edit the text, such as running a tool or making a file."""

    title: str
    kind: types.CodeActionKind
    command: str
    """The editor's `mlirLens.COMMAND` if it has that, and else the server's `mlir-lens.COMMAND`."""
    arguments: list[object]
