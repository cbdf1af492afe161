"""Promotes a function's variables to arguments: all of them, or the one under the cursor."""

from collections.abc import Iterator

from lsprotocol import types

from mlir_analysis.analyses.aliases import Kind
from mlir_analysis.dialects.tf import is_resource
from mlir_analysis.ir.cursor import mention_at
from mlir_analysis.ir.functions import enclosing_function, is_function
from mlir_analysis.ir.nodes import Op, Value
from mlir_analysis.rewrites.promotion import can_offer, promote, variable_of

from . import Offer, Site

_FIX = types.CodeActionKind.QuickFix


def offers(site: Site) -> Iterator[Offer]:
    chunk, (row, column) = site.chunk, site.span.start
    line = chunk.lines[row] if row < len(chunk.lines) else ""
    # An editor asks from the start of the line, when the whole line is selected.
    position = row, max(column, len(line) - len(line.lstrip()))
    op = chunk.statement_at(position)
    if not isinstance(op, Op):
        return
    is_header = is_function(op) and bool(op.regions) and row <= op.regions[0].open_at[0]
    function = op if is_header else enclosing_function(op)
    handles = [each for each in (*op.results, *op.operands) if each and is_resource(each.type)]
    fixes = tuple(each for each in site.diagnostics if str(each.code).startswith(("alias", "promote")))
    if not function or not (is_header or handles or fixes) or not can_offer(function):
        return
    yield Offer("Promote resources to arguments", _FIX, lambda: promote(chunk, function), fixes, is_preferred=True)
    mention = mention_at(chunk, position)
    pointed = mention.target if mention else None
    handle = pointed if isinstance(pointed, Value) and is_resource(pointed.type) else next(iter(handles), None)
    if handle and (variable := variable_of(chunk, handle)) and variable.kind is not Kind.LOCAL:
        yield Offer(f"Promote only {variable} to an argument", _FIX, lambda: promote(chunk, function, variable))
