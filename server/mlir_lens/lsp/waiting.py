"""Waits for no more of the background work than a request needs. A pass log's analysis may take many seconds.

Each gives the file as it is afterwards, or None if it is not open.
"""

from .open_file import OpenFile
from .server import SMALL_FILE, LensServer


async def until_read(server: LensServer, uri: str) -> OpenFile | None:
    """Until every chunk is read, though not analysed."""
    if file := server.files.get(uri):
        await server.read(file)
    return server.files.get(uri)


async def until_solvable(server: LensServer, uri: str, line: int) -> OpenFile | None:
    """Until `Chunk.solved` on the chunk at a line would not hold up other requests."""
    file = server.files.get(uri)
    if file and (chunk := file.document.chunk_at(line)) and chunk.end - chunk.start > SMALL_FILE:
        await server.analysed(file)
    return server.files.get(uri)
