"""Shows that a large file is still being analysed."""

from ..open_file import OpenFile
from ..progress import Progress
from ..server import LensServer


def register(server: LensServer) -> None:
    """Shows an indicator while a file's analysis goes on in the background."""
    shown: dict[OpenFile, Progress] = {}

    def on_busy(file: OpenFile, is_busy: bool) -> None:
        if is_busy:
            shown[file] = Progress(server, "Analysing", file.uri)
        else:
            shown.pop(file).end()

    server.on_busy.append(on_busy)
