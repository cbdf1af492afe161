"""From a name to its definition, and from an op or a location to the source lines that it came from."""

from lsprotocol import types

from mlir_analysis.analyses.references import definition
from mlir_analysis.ir.cursor import mention_at, offset_at
from mlir_analysis.ir.locations import location_at
from mlir_analysis.ir.nodes import Alias
from mlir_analysis.logs.callees import in_earlier_dump

from .. import check_variables, sources
from ..server import LensServer


def register(server: LensServer) -> None:
    """Answers `textDocument/definition`."""

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def go_to_definition(params: types.DefinitionParams) -> list[types.Location] | None:
        if not (cursor := server.cursor(params)):
            return None
        file, chunk, position = cursor
        if check := check_variables.at(cursor):
            return [file.location(each.span) for each in check[1].definitions()]
        mention, statement = mention_at(chunk, position), chunk.statement_at(position)
        target = mention.target if mention else None
        # From a location alias's own name, the way leads on to the source.
        if statement and (not mention or (isinstance(target, Alias) and mention.is_definition)):
            stack = sources.frames(location_at(statement, offset_at(statement, position)), chunk, file, server)
            if found := sources.own_locations(stack, file, server):
                return found
        if mention and not target:
            target = in_earlier_dump(mention, chunk, file.document.chunks)
        return [file.location(definition(target).span)] if target else None
