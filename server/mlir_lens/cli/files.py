"""A command's input and output."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from mlir_analysis import Document, parse
from mlir_analysis.ir.document import MAX_BYTES

SUFFIXES = (".mlir", ".ttir", ".ttgir", ".fir", ".cir")
BOM = "\ufeff"


class InputError(Exception):
    """The command cannot go on. Its message is for the user."""


def load(path: str) -> Document:
    """A file as a document."""
    return parse(read_source(path).removeprefix(BOM))


def read_source(path: str) -> str:
    """As `read_text`, but `.gz` and `.xz` are unpacked. Not for a file that will be written back."""
    return _unpacked(path).decode("utf-8", "surrogateescape") if is_packed(path) else read_text(path)


def read_text(path: str) -> str:
    """`-` is standard input. Bytes that are not UTF-8 come out again as they went in."""
    try:
        if path != "-" and Path(path).stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: the file is larger than 1 GB")
        data = sys.stdin.buffer.read(MAX_BYTES + 1) if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return data.decode("utf-8", "surrogateescape")


def is_packed(path: str) -> bool:
    """Whether `read_source` unpacks it."""
    return path.endswith((".gz", ".xz"))


def _unpacked(path: str) -> bytes:
    import gzip  # Other files need not wait for these.
    import lzma
    import zlib

    try:
        with gzip.open(path) if path.endswith(".gz") else lzma.open(path) as stream:
            return stream.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def print_json(data: object, indent: int | None = None) -> None:
    """A byte that was not UTF-8 comes out as an escape, so that the output is always valid."""
    print(json.dumps(data, indent=indent, ensure_ascii=False).encode(errors="backslashreplace").decode())


def expand(paths: list[str]) -> Iterator[str]:
    """Each folder becomes the MLIR files in it."""
    for path in paths:
        yield from sorted(_files_under(path)) if os.path.isdir(path) else [path]


def _files_under(root: str) -> list[str]:
    """A folder that cannot be listed is among them, so that reading it says why, and it does not pass as empty."""
    unlisted: list[OSError] = []
    paths = (Path(folder, name) for folder, _, names in os.walk(root, onerror=unlisted.append) for name in names)
    found = [str(each) for each in paths if each.suffix in SUFFIXES and os.path.isfile(each)]
    return found + [error.filename for error in unlisted]
