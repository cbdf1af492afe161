"""Runs the garbage collector between pieces of work, and seldom over the whole heap.

A model is half a million objects that point at each other. Left to itself, the collector would
walk them all several times while the file opens, and now and then in the middle of a keystroke.
"""

import gc
import sys

_FEW = 2_000
_MANY = 50_000


class Collector:
    def __init__(self) -> None:
        gc.disable()
        gc.freeze()
        self._needed = sys.getallocatedblocks()

    def accept_growth(self) -> None:
        """What has been allocated lately, as for a new file, is not garbage."""
        self._needed = max(self._needed, sys.getallocatedblocks())

    def tidy(self, slack: float = 1.3) -> None:
        """Collects the newest objects; or all, once the heap is `slack` times what it has to be."""
        new = gc.get_count()[0]
        if new < _FEW:
            return
        if sys.getallocatedblocks() > slack * self._needed:
            self.collect_all()
        elif new < _MANY:
            gc.collect()
        gc.freeze()

    def collect_all(self) -> None:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        self._needed = sys.getallocatedblocks()
