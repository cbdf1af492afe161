"""Standard input and output.

pygls's own reader goes to a thread and back three times for each message, and each trip waits for
the interpreter while an analysis runs. This one hands over whatever has arrived.
"""

import asyncio
import os
import sys
import threading

from pygls.io_ import StdoutWriter, run_async

from .server import LensServer


def run_on_stdio(server: LensServer) -> int:
    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    try:
        asyncio.run(_serve(server))
    except SystemExit as stop:
        return 1 if stop.code else 0
    except (BrokenPipeError, KeyboardInterrupt, asyncio.IncompleteReadError):
        return 1
    return 0


async def _serve(server: LensServer) -> None:
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()

    def pump() -> None:
        while data := os.read(sys.stdin.fileno(), 1 << 20):
            loop.call_soon_threadsafe(reader.feed_data, data)
        if not loop.is_closed():
            loop.call_soon_threadsafe(reader.feed_eof)

    threading.Thread(target=pump, daemon=True).start()
    await run_async(threading.Event(), reader, server.protocol, error_handler=server.report_server_error)
