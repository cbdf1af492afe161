"""From an op, a type or an attribute to its `def` in a `.td` file."""

from lsprotocol import types

from mlir_analysis.ide.topics import definition_at

from ..server import LensServer
from ..sources import uri_of


def register(server: LensServer) -> None:
    """Answers `textDocument/typeDefinition`."""

    @server.feature(types.TEXT_DOCUMENT_TYPE_DEFINITION)
    def type_definition(params: types.TypeDefinitionParams) -> list[types.Location] | None:
        cursor = server.cursor(params)
        found = definition_at(cursor.chunk, cursor.position, cursor.file.document.registry) if cursor else None
        if not (found and found.location and (uri := uri_of(found.location.file))):
            return None
        start = types.Position(found.location.line, 0)
        return [types.Location(uri, types.Range(start, start))]
