"""Writing a chunk's CHECK lines, and mending a directive that FileCheck would pass over."""

from collections.abc import Iterator
from functools import partial

from lsprotocol import types

from mlir_analysis.ir.functions import is_function
from mlir_analysis.ir.nodes import Op
from mlir_analysis.lit.filecheck.index import check_index
from mlir_analysis.rewrites.rewrite import Rewrite
from mlir_analysis.syntax.buffer import Span, TextEdit

from . import ActionRequest, CommandOffer, Offer


def offers(request: ActionRequest) -> Iterator[Offer | CommandOffer]:
    """Writing is offered on a comment and on a function's first line, so that the light bulb is not always on."""
    file, chunk, span, diagnostics = request
    if not file.document.has_run_lines:
        return
    index, row = check_index(file.document), span.start[0]
    if (slip := index.slip(row)) and slip.fix:
        edit = TextEdit(Span((row, slip.start), (row, slip.end)), slip.fix)
        fixes = tuple(each for each in diagnostics if each.code == slip.code and each.range.start.line == row)
        yield Offer(f"Change to {slip.fix}", types.CodeActionKind.QuickFix, partial(Rewrite, [edit]), fixes, True)
    line = chunk.lines[row]
    statement = chunk.statement_at((row, len(line) - len(line.lstrip())))
    is_header = isinstance(statement, Op) and is_function(statement) and statement.line == row
    if index.calls and (is_header or line.lstrip().startswith("//")):
        yield CommandOffer("Write CHECK lines", types.CodeActionKind.RefactorRewrite, "writeChecks", [file.uri, row])
