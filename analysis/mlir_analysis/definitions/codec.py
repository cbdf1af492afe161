"""A dialect as JSON, for the cache and for the shipped facts.

The text is a list of rows, `[class, fields]`, of which the last is the dialect. Fields that have their default are left
out. A field whose name starts with `@` holds the numbers of earlier rows, so equal parts are written once.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from . import declarations
from .declarations import DialectDeclaration


def encode(dialect: DialectDeclaration) -> str:
    """The text of a dialect, one row a line. Equal dialects give equal text."""
    encoder = _Encoder()
    encoder.row(dialect)
    return "[\n" + ",\n".join(encoder.rows) + "\n]\n"


def decode(text: str | bytes) -> DialectDeclaration:
    """The dialect that `encode` wrote. Its ops, types, attributes and enums are built on demand."""
    dialect: DialectDeclaration = _Decoder(json.loads(text)).row(-1)
    return dialect


@cache
def _defaults(kind: type) -> list[tuple[str, Any]]:
    return [(each.name, each.default) for each in fields(kind)]


class _Encoder:
    def __init__(self) -> None:
        self.rows: dict[str, int] = {}
        self._seen: dict[int, int] = {}
        self._dump = json.JSONEncoder(separators=(",", ":")).encode

    def row(self, item: Any) -> int:
        if id(item) not in self._seen:
            written: dict[str, Any] = {}
            for name, default in _defaults(item.__class__):
                value = getattr(item, name)
                if value is default or value == default:
                    continue
                if isinstance(value, str | int | None):
                    written[name] = value
                elif isinstance(value, tuple):
                    if value and is_dataclass(value[0]):
                        written[f"@{name}"] = [self.row(each) for each in value]
                    else:
                        written[name] = value
                elif isinstance(value, Mapping):
                    written[f"@{name}"] = {key: self.row(value[key]) for key in sorted(value)}
                else:
                    written[f"@{name}"] = self.row(value)
            self._seen[id(item)] = self.rows.setdefault(self._dump([type(item).__name__, written]), len(self.rows))
        return self._seen[id(item)]


class _Decoder:
    def __init__(self, rows: list[tuple[str, dict[str, Any]]]) -> None:
        self._rows = rows
        self._built: dict[int, Any] = {}

    def row(self, number: int) -> Any:
        if number not in self._built:
            kind, written = self._rows[number]
            values: dict[str, Any] = {}
            for name, value in written.items():
                if name[0] != "@":
                    values[name] = tuple(value) if isinstance(value, list) else value
                elif isinstance(value, list):
                    values[name[1:]] = tuple(map(self.row, value))
                else:
                    values[name[1:]] = _Entries(self, value) if isinstance(value, dict) else self.row(value)
            self._built.setdefault(number, getattr(declarations, kind)(**values))
        return self._built[number]


class _Entries(Mapping[str, Any]):
    def __init__(self, decoder: _Decoder, rows: dict[str, int]) -> None:
        self._decoder, self._rows = decoder, rows

    def __getitem__(self, name: str) -> Any:
        return self._decoder.row(self._rows[name])

    def __contains__(self, name: object) -> bool:
        return name in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)
