"""The language server. No other package knows pygls, lsprotocol or UTF-16."""

import importlib
import logging
import pkgutil

from . import features
from .server import LensServer
from .transport import run_on_stdio

_LEVELS = {"error": logging.ERROR, "info": logging.WARNING, "verbose": logging.INFO}


def create_server() -> LensServer:
    """A server with each feature in `features/` registered."""
    server = LensServer()
    for module in pkgutil.iter_modules(features.__path__):
        importlib.import_module(f"{features.__name__}.{module.name}").register(server)
    return server


def serve(log: str) -> int:
    """Runs the server on standard input and output, and returns its exit status. `log` is `--log`'s level."""
    logging.basicConfig(level=_LEVELS[log], format="%(asctime)s %(levelname)s %(message)s")
    return run_on_stdio(create_server())
