"""How values pass through an op. `ir.flow` works out from this which value reaches which."""

from dataclasses import dataclass
from enum import Enum, auto


class Control(Enum):
    """The kinds of control flow."""

    FORWARD = auto()
    """Each result is the operand of the same number."""
    CALL = auto()
    """Runs one function."""
    INLINE = auto()
    """Runs its one region once."""
    BRANCH = auto()
    """Runs one of its bodies."""
    WHILE = auto()
    """Runs its condition, then its body, any number of times."""
    FOR = auto()
    """Runs its one region any number of times. Its last operands and arguments are carried round."""
    REPLICATE = auto()
    """Runs its one region once for each replica. Each value that it yields becomes one result for each."""
    PARALLEL = auto()
    """Runs all its regions at once. The results are what they yield, in order."""
    SWITCH = auto()
    """The first operand becomes one of the results."""
    MERGE = auto()
    """The first result is one of the operands."""
    FEED = auto()
    """The second operand becomes the first result of the op that gave the first operand, a token."""


@dataclass(frozen=True, slots=True)
class Flow:
    """How values pass through an op. `ir.flow` turns this into transfers."""

    control: Control
    callees: tuple[str, ...] = ()
    """The attributes that name its bodies, in order. Without any, its regions are its bodies."""
    first_operand: int | None = 0
    """The operands from this one on are passed to the bodies. None if none is."""
    replicas: str = ""
    """For `REPLICATE`, the attribute that says how many there are."""
