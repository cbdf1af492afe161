"""What expressions evaluate to: `str`, `int`, a `tuple` for a list, `None` for `?`, a record, and the classes here."""

from dataclasses import dataclass
from typing import Any, TypeAlias

# TableGen's own types are not checked: an operator that meets the wrong one fails, and only its field is lost.
Value: TypeAlias = Any


class EvaluationError(Exception):
    """A value cannot be worked out."""


@dataclass(frozen=True, slots=True)
class Missing:
    """Stands in a list, a dag or an argument for a value that cannot be worked out, so that the others survive."""

    reason: str
    name: str = ""


@dataclass(frozen=True, slots=True)
class Dag:
    """`(operator:$name values[0]:$names[0], ...)`."""

    operator: Value
    values: tuple[Value, ...]
    names: tuple[str | None, ...]
    name: str | None = None

    def __len__(self) -> int:
        return len(self.values)


_SIZED = (str, tuple, Dag)


class Bits(int):
    """A number that knows its width: `{1, 0}` or `0b10`."""

    width = 1


class Budget:
    """Bounds the work spent on one record or statement, since a few lines can ask for endless time or memory."""

    STEPS = 1_000_000

    def __init__(self) -> None:
        self.left = self.STEPS

    def renew(self) -> None:
        """Starts on the next record or statement."""
        self.left = self.STEPS

    def spend(self, steps: int) -> None:
        """Counts work, and fails once there has been too much."""
        self.left -= steps
        if self.left < 0:
            raise EvaluationError("it takes too long to evaluate")

    def spend_on(self, value: Value) -> None:
        """Counts the size of a value that has just been made."""
        if isinstance(value, str):
            self.spend(len(value) >> 4)
        elif isinstance(value, tuple | Dag):
            self.spend(len(value))
            for item in value if isinstance(value, tuple) else (value.operator, *value.values):
                if type(item) in _SIZED:
                    self.spend_on(item)
