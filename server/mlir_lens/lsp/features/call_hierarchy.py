"""The call hierarchy."""

from collections.abc import Callable

from lsprotocol import types

from mlir_analysis.ide.calls import caller_of, incoming, outgoing
from mlir_analysis.ide.outline import flattened, kind_of, outline, title_of, title_span
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.cursor import mention_at
from mlir_analysis.ir.nodes import Op, Token

from ..open_file import OpenFile
from ..server import LensServer
from ..symbols import KINDS

Calls = list[tuple[types.CallHierarchyItem, list[types.Range]]]


def register(server: LensServer) -> None:
    """Answers who calls a function, and whom it calls."""

    @server.feature(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
    def prepare(params: types.CallHierarchyPrepareParams) -> list[types.CallHierarchyItem] | None:
        """The symbol under the cursor, or else the function around it."""
        if not (cursor := server.cursor(params)):
            return None
        file, chunk, position = cursor
        mention, statement = mention_at(chunk, position), chunk.statement_at(position)
        around = caller_of(statement) if statement else None
        op = mention.target if mention and isinstance(mention.target, Op) else around
        return [_item(file, op)] if op and op.form.symbol else None

    def calls(item: types.CallHierarchyItem, find: Callable[[Op, Chunk], dict[Op, list[Token]]]) -> Calls:
        file = server.files.get(item.uri)
        chunk = file.document.chunk_at(item.selection_range.start.line) if file else None
        if not file or not chunk or not (op := _op_of(item, chunk)):
            return []
        return [(_item(file, each), [file.range(t.span) for t in tokens]) for each, tokens in find(op, chunk).items()]

    @server.feature(types.CALL_HIERARCHY_INCOMING_CALLS)
    def incoming_calls(params: types.CallHierarchyIncomingCallsParams) -> list[types.CallHierarchyIncomingCall]:
        return [types.CallHierarchyIncomingCall(*call) for call in calls(params.item, incoming)]

    @server.feature(types.CALL_HIERARCHY_OUTGOING_CALLS)
    def outgoing_calls(params: types.CallHierarchyOutgoingCallsParams) -> list[types.CallHierarchyOutgoingCall]:
        return [types.CallHierarchyOutgoingCall(*call) for call in calls(params.item, outgoing)]


def _item(file: OpenFile, op: Op) -> types.CallHierarchyItem:
    return types.CallHierarchyItem(
        name=title_of(op),
        kind=KINDS[kind_of(op)],
        detail=op.name,
        uri=file.uri,
        range=file.range(op.extent),
        selection_range=file.range(title_span(op)),
    )


def _op_of(item: types.CallHierarchyItem, chunk: Chunk) -> Op | None:
    """The text may have been edited since the item was made, so it is the nearest op of that name."""
    named = [entry for entry, _ in flattened(outline(chunk)) if entry.name == item.name]
    nearest = min(named, key=lambda entry: abs(entry.span.start[0] - item.selection_range.start.line), default=None)
    return nearest.statement if nearest and isinstance(nearest.statement, Op) else None
