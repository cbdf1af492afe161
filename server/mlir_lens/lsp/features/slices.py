"""Lists all that a value depends on, and all that depends on it.

The protocol has no request for slices, so they answer those that editors can list: a value's
implementation and its supertypes are what it depends on, and its subtypes are what depends on it.
A handle's implementation is the accesses to its variable or buffer instead.
"""

from lsprotocol import types

from mlir_analysis.analyses.slices import Item, Slice, describe, fill_slice, item_at, place_of
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.nodes import Value

from ..open_file import OpenFile
from ..server import LensServer
from ..turns import in_turns
from ..waiting import until_solvable
from .references import accesses

LIMIT = 1_000


def start_at(file: OpenFile | None, position: types.Position) -> tuple[OpenFile, Chunk, Item] | None:
    """The value or op at a position, from which a slice can start."""
    chunk = file.document.chunk_at(position.line) if file else None
    item = item_at(chunk, file.position(position)) if file and chunk else None
    return (file, chunk, item) if file and chunk and item else None


def register(server: LensServer) -> None:
    """Answers requests for implementations and for the type hierarchy."""

    async def listed(uri: str, position: types.Position, forward: bool) -> list[types.TypeHierarchyItem]:
        if not (start := start_at(await until_solvable(server, uri, position.line), position)):
            return []
        file, chunk, item = start
        await in_turns(server, file, fill_slice(found := Slice(), chunk, item, LIMIT, forward))
        if found.cut:
            message = f"The slice is too large to list. These are its nearest {len(found.places) - 1:,} places"
            server.window_show_message(types.ShowMessageParams(types.MessageType.Info, message))
        return await in_turns(server, file, (_entry(each, file) for each in found.places if each is not place_of(item)))

    @server.feature(types.TEXT_DOCUMENT_IMPLEMENTATION)
    async def implementation(params: types.ImplementationParams) -> list[types.Location]:
        if (named := server.named(params)) and (spans := accesses(named.mention, named.chunk)):
            return [named.file.location(span) for span in spans]
        found = await listed(params.text_document.uri, params.position, forward=False)
        return [types.Location(each.uri, each.range) for each in found]

    @server.feature(types.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY)
    def prepare(params: types.TypeHierarchyPrepareParams) -> list[types.TypeHierarchyItem] | None:
        if not (start := start_at(server.files.get(params.text_document.uri), params.position)):
            return None
        file, _, item = start
        entry = _entry(place_of(item), file)
        # All of an op's results are defined by one name, so only a use tells `%a#1` from `%a#0`.
        if isinstance(item, Value):
            entry.name, entry.data = item.name or entry.name, server.protocol.to_json(params.position)
        return [entry]

    @server.feature(types.TYPE_HIERARCHY_SUPERTYPES)
    async def supertypes(params: types.TypeHierarchySupertypesParams) -> list[types.TypeHierarchyItem]:
        return await listed(params.item.uri, _position(params.item, server), forward=False)

    @server.feature(types.TYPE_HIERARCHY_SUBTYPES)
    async def subtypes(params: types.TypeHierarchySubtypesParams) -> list[types.TypeHierarchyItem]:
        return await listed(params.item.uri, _position(params.item, server), forward=True)


def _entry(place: Item, file: OpenFile) -> types.TypeHierarchyItem:
    (name, op), range = describe(place), file.range(place.span)
    kind = types.SymbolKind.Variable if isinstance(place, Value) else types.SymbolKind.Operator
    return types.TypeHierarchyItem(name or op or "?", kind, file.uri, range, range, detail=op if name else None)


def _position(entry: types.TypeHierarchyItem, server: LensServer) -> types.Position:
    return server.protocol.from_json(entry.data, types.Position) if entry.data else entry.selection_range.start
