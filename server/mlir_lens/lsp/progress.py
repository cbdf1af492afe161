"""The editor's progress indicator."""

import asyncio
import uuid
from urllib.parse import unquote

from lsprotocol import types

from .server import LensServer

_DELAY = 0.25
"""Work that is over within this many seconds is not worth a flicker."""


class Progress:
    """Shown from a moment after it is made until `end`."""

    def __init__(self, server: LensServer, title: str, uri: str) -> None:
        self._server, self._token = server, uuid.uuid4().hex
        self._begin = types.WorkDoneProgressBegin(title, message=unquote(uri).rpartition("/")[2])
        self._is_shown = self._is_over = False
        self._timer = asyncio.get_running_loop().call_later(_DELAY, self._create)

    def report(self, message: str) -> None:
        """Says how far the work has come."""
        self._begin.message = message
        if self._is_shown:
            self._server.work_done_progress.report(self._token, types.WorkDoneProgressReport(message=message))

    def end(self) -> None:
        """Takes the indicator away, or keeps it from showing."""
        self._timer.cancel()
        self._is_over = True
        if self._is_shown:
            self._server.work_done_progress.end(self._token, types.WorkDoneProgressEnd())

    def _create(self) -> None:
        window = self._server.client_capabilities.window
        if window and window.work_done_progress:
            self._server.work_done_progress.create(self._token, self._show)

    def _show(self, _: object) -> None:
        self._server.work_done_progress.begin(self._token, self._begin)
        self._is_shown = True
        if self._is_over:
            self.end()
