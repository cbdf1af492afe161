"""Hover."""

from collections.abc import Generator
from typing import Any

from lsprotocol import types

from mlir_analysis.ide.reference import reference_of
from mlir_analysis.ide.topics import topic_at
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.cursor import mention_at, offset_at
from mlir_analysis.ir.locations import is_on_name, location_at
from mlir_analysis.ir.nodes import Alias, Op, Value
from mlir_analysis.syntax.buffer import Position, Span

from .. import check_variables, markdown, sources
from ..hover import buffers, definitions, history, links, ops, reference, values
from ..logs import may_have_log
from ..open_file import OpenFile
from ..server import LensServer


def register(server: LensServer) -> None:
    """Answers hovers on names, ops, types, attributes, locations and constants."""

    def location(text: str, chunk: Chunk, file: OpenFile) -> list[str]:
        return links.source(sources.frames(text, chunk, file, server))

    def describe(position: Position, chunk: Chunk, file: OpenFile) -> tuple[list[str], Span | None]:
        if mention := mention_at(chunk, position):
            token, target = mention
            if isinstance(target, Value):
                return values.paragraphs(target, chunk, file, mention), token.span
            found = definitions.paragraphs(target, chunk, file) if target else []
            if isinstance(target, Alias) and target.is_location:
                found[1:1] = location(target.value, chunk, file)
            return found, token.span
        if not (statement := chunk.statement_at(position)):
            return [], None
        offset = offset_at(statement, position)
        found, registry = location(location_at(statement, offset), chunk, file), file.document.registry
        is_name = isinstance(statement, Op) and statement.name and is_on_name(statement.form, offset)
        if not (found or is_name) and (topic := topic_at(chunk, position, registry)):
            constant = ops.constant_at(statement, offset) if isinstance(statement, Op) else []
            return reference.around(constant or [markdown.block(topic.reference.name)], topic.reference), topic.span
        if not isinstance(statement, Op):
            return found, None
        form = statement.form
        if is_name:
            if form.symbol and statement.regions:
                found = definitions.paragraphs(statement, chunk, file) + found
            else:
                found = ops.paragraphs(statement, chunk, file) + found
            return reference.around(found, reference_of(registry, form.name)), None if form.wrapper else statement.span
        return found or ops.constant_at(statement, offset), None

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> Generator[Any, list[str], types.Hover | None]:
        """A generator, so that it answers at once unless it yields work for pygls to wait for, as in a pass log."""
        if not (cursor := server.cursor(params)):
            return None
        file, chunk, position = cursor
        check = check_variables.at(cursor)
        paragraphs, span = (
            (check_variables.paragraphs(*check), check[1].here.span) if check else describe(position, chunk, file)
        )
        paragraphs[1:1] = buffers.at(position, chunk, file)
        extent = span and file.range(span)
        op = chunk.statement_at(position) if may_have_log(file) else None
        if isinstance(op, Op) and is_on_name(op.form, offset_at(op, position)):
            version = file.version
            paragraphs[1:1] = yield history.paragraphs, (op.line, chunk, file, server), None
            if file.version != version:
                return None
        return types.Hover(_content("\n\n".join(paragraphs), server), extent) if paragraphs else None


def _content(text: str, server: LensServer) -> types.MarkupContent:
    document = server.client_capabilities.text_document
    return markdown.content(text, document.hover.content_format if document and document.hover else None)
