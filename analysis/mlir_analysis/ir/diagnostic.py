"""A finding, as plain data."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Protocol

from ..syntax.buffer import Span


class Severity(IntEnum):
    """How much a diagnostic matters."""

    ERROR = 1
    WARNING = 2
    INFORMATION = 3
    HINT = 4


class Located(Protocol):
    """A value, a statement, a token or a `Place`."""

    @property
    def span(self) -> Span: ...


class Place(NamedTuple):
    """A fixed span, good until the next edit."""

    span: Span


class Note(NamedTuple):
    """Another place that explains a diagnostic."""

    message: str
    at: Located


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """It points at nodes and not at positions, so it stays true while edits move them."""

    code: str
    severity: Severity
    message: str
    at: Located
    notes: tuple[Note, ...] = ()

    @property
    def span(self) -> Span:
        """What it underlines now."""
        return self.at.span
