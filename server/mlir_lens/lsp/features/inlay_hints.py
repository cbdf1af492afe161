"""Inlay hints after a value's name: what its `?`s are, what a shape tensor holds, and what a handle refers to."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from mlir_analysis.analyses.excerpts import shorten
from mlir_analysis.analyses.shapes import Shapes
from mlir_analysis.analyses.shapes.facts import type_facts
from mlir_analysis.ide.origin_hints import origin_hint
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.cursor import items_in
from mlir_analysis.ir.nodes import Formed, Op, Value
from mlir_analysis.syntax.buffer import Span

from ..open_file import OpenFile
from ..server import LensServer
from ..settings import Settings
from ..turns import in_turns
from ..waiting import until_solvable

_LONGEST = 60
_MOST_MEMBERS = 4


def register(server: LensServer) -> None:
    """Answers requests for the hints in a range."""

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def inlay_hints(params: types.InlayHintParams) -> list[Any]:
        if not ((settings := server.settings).shape_hints or settings.content_hints or settings.origin_hints):
            return []
        if not (file := await until_solvable(server, params.text_document.uri, params.range.start.line)):
            return []
        span = file.span(params.range)
        hints = (hint for chunk in file.document.chunks_in(span) for hint in _hints(chunk, span, file, settings))
        return await in_turns(server, file, (hint and server.protocol.to_json(hint) for hint in hints))


def _hints(chunk: Chunk, span: Span, file: OpenFile, settings: Settings) -> Iterator[types.InlayHint | None]:
    """None is only a chance to pause, as a header may bind thousands of names."""
    shapes = chunk.solved(Shapes)
    for statement in _statements(chunk, span):
        # `%a:2` stands for several results, and a name in `stablehlo.while` for an argument of each region.
        by_slot: dict[int, dict[str, tuple[Value, str]]] = {}
        for value in statement.defined:
            if value.is_written and (label := _label(value, chunk, shapes, settings)):
                by_slot.setdefault(value.slot, {})[value.name] = value, label
            yield None
        for slot, members in by_slot.items():
            line, column = statement.token(slot).span.end
            if not span.start <= (line, column) <= span.end:
                continue
            labels = [label for _, label in members.values()]
            if slot < len(groups := statement.form.groups) and groups[slot] > 1:
                labels = [f"#{value.member} {label}" for value, label in members.values()]
                count = f":{groups[slot]}"
                column += len(count) if file.document.lines[line].startswith(count, column) else 0
            text = " ".join(shorten(each, _LONGEST) for each in labels[:_MOST_MEMBERS])
            if len(labels) > _MOST_MEMBERS:
                text += " …"
            tooltip = None if text == " ".join(labels) else "\n".join(labels[:100])
            position = file.lsp_position((line, column))
            yield types.InlayHint(position, text, types.InlayHintKind.Type, tooltip=tooltip, padding_left=True)


def _statements(chunk: Chunk, span: Span) -> Iterator[Formed]:
    regions = [chunk.body]
    for region in regions:
        for statement in items_in(region, span):
            if isinstance(statement, Formed):
                regions += statement.regions
                # A model's header binds thousands of names, and is seldom in view.
                if statement.names and statement.token(len(statement.names) - 1).span.end >= span.start:
                    yield statement


def _label(value: Value, chunk: Chunk, shapes: Shapes, settings: Settings) -> str:
    origin = origin_hint(value, chunk) if settings.origin_hints else None
    return " ".join(filter(None, [_shape_label(value, shapes, settings), origin]))


def _shape_label(value: Value, shapes: Shapes, settings: Settings) -> str | None:
    """None where it would only repeat the text."""
    type = type_facts(value)
    if type.is_closed:
        return None
    if settings.content_hints and type.bits > 1 and (text := shapes.contents_text(value)):
        is_literal = isinstance(op := value.op, Op) and not op.operands and not op.regions
        return None if is_literal else f"holds {text}"
    return shapes.shape_text(value) if settings.shape_hints and shapes.adds_to_type(value) else None
