"""Standard input and output.

pygls's asynchronous reader goes to a thread and back three times for each message, and each trip waits
for the interpreter while an analysis runs. Here its blocking reader hands over whole messages.
"""

import asyncio
import sys
import threading
from typing import Any, cast

from pygls import io_
from pygls.protocol import JsonRPCProtocol

from mlir_analysis.report import STEP

from .server import LensServer


class _Relay:
    """Stands for the protocol on the reading thread, and has each message handled on the event loop."""

    def __init__(self, protocol: JsonRPCProtocol) -> None:
        self.structure_message = protocol.structure_message
        self._protocol, self._loop = protocol, asyncio.get_running_loop()
        self.ended = asyncio.Event()

    def handle_message(self, message: Any) -> None:
        self._loop.call_soon_threadsafe(self._protocol.handle_message, message)

    def read(self) -> None:
        # Not `sys.stdin`: Python would wait for this thread to let go of it at exit.
        with open(sys.stdin.fileno(), "rb", closefd=False) as stdin:
            io_.run(threading.Event(), stdin, cast(JsonRPCProtocol, self))
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.ended.set)


def run_on_stdio(server: LensServer) -> int:
    server.protocol.set_writer(io_.StdoutWriter(sys.stdout.buffer))
    # The loop lets go of the interpreter for an instant after each step, which restarts the reader's wait
    # without letting it in. So that wait must be shorter than a step.
    sys.setswitchinterval(STEP / 4)
    try:
        asyncio.run(_serve(server))
    except SystemExit as stop:
        return 1 if stop.code else 0
    except KeyboardInterrupt:
        return 130
    return 0


async def _serve(server: LensServer) -> None:
    relay = _Relay(server.protocol)
    threading.Thread(target=relay.read, daemon=True).start()
    await relay.ended.wait()
