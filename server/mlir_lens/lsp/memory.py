"""Runs the garbage collector between pieces of work, and seldom over the whole heap.

A model is half a million objects that point at each other. Left to itself, the collector would
walk them all several times while the file opens, and now and then in the middle of a keystroke.
"""

import asyncio
import gc
import sys

_FEW = 2_000
_MANY = 50_000
_OVERHEAD = 2_000
"""Even an empty file takes as much memory as about this many characters of MLIR."""
_PAUSE = 0.015
"""Seconds. Even a key that is held down repeats less often."""
_AFTER_CLOSING = 0.1
"""Seconds, in which a closed file's cancelled work lets go of it, and other files may be closed too."""


class Collector:
    """Takes over from Python's automatic collection."""

    def __init__(self) -> None:
        gc.disable()
        gc.freeze()
        self._needed = sys.getallocatedblocks()
        self._released = 0
        self._timer: asyncio.TimerHandle | None = None
        self._soon: asyncio.TimerHandle | None = None

    def release(self, characters: int) -> None:
        """A file of this size was closed. Walking the whole heap waits until enough has been closed to pay for it."""
        self._released += characters + _OVERHEAD
        if self._released > 2 * self._needed and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(_AFTER_CLOSING, self._collect_all)

    def accept_growth(self) -> None:
        """What has been allocated lately, as for a new file, is not garbage."""
        self._needed = max(self._needed, sys.getallocatedblocks())

    def tidy_soon(self) -> None:
        """Tidies once the requests that follow each edit have been answered, unless much has piled up."""
        if self._soon:
            self._soon.cancel()
        self._soon = asyncio.get_running_loop().call_later(_PAUSE if gc.get_count()[0] < _MANY / 2 else 0, self.tidy)

    def tidy(self, slack: float = 1.3) -> None:
        """Collects the newest objects; or all, once the heap is `slack` times what it has to be."""
        new = gc.get_count()[0]
        if new < _FEW:
            return
        if sys.getallocatedblocks() > slack * self._needed:
            self._collect_all()
        elif new < _MANY:
            gc.collect()
        gc.freeze()

    def _collect_all(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._released, self._timer = 0, None
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        self._needed = sys.getallocatedblocks()
