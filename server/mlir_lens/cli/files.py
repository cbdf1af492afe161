"""A command's input and output."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from mlir_analysis import Document, parse
from mlir_analysis.ir.document import MAX_BYTES

SUFFIXES = (".mlir", ".ttir", ".ttgir")


class InputError(Exception):
    """The command cannot go on. Its message is for the user."""


def load(path: str, split: bool = True) -> Document:
    """`-` is standard input. Bytes that are not UTF-8 come out again as they went in."""
    try:
        if path != "-" and Path(path).stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: the file is larger than 1 GB")
        data = sys.stdin.buffer.read(MAX_BYTES + 1) if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return parse(data.decode("utf-8-sig", "surrogateescape"), split)


def print_json(data: object, indent: int | None = None) -> None:
    """A byte that was not UTF-8 comes out as an escape, so that the output is always valid."""
    print(json.dumps(data, indent=indent, ensure_ascii=False).encode(errors="backslashreplace").decode())


def expand(paths: list[str]) -> Iterator[str]:
    """Each folder becomes the MLIR files in it."""
    for path in paths:
        if Path(path).is_dir():
            yield from sorted(str(each) for each in Path(path).rglob("*") if each.suffix in SUFFIXES and each.is_file())
        else:
            yield path
