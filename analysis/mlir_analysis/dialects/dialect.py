"""What a dialect's file declares."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

from ..syntax.op_syntax import OpSyntax

T = TypeVar("T")


class Control(Enum):
    """The ways in which an op passes values on, and runs its bodies."""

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
    """How values pass through an op. `dialects.flow` turns this into transfers."""

    control: Control
    callees: tuple[str, ...] = ()
    """The attributes that name its bodies, in order. Without any, its regions are its bodies."""
    first_operand: int | None = 0
    """The operands from this one on are passed to the bodies. None if none is."""


@dataclass(frozen=True, slots=True)
class Dialect:
    """Ops are named without the dialect's prefix. A key may list several, with blanks between."""

    name: str
    syntax: Mapping[str, OpSyntax] = field(default_factory=dict)
    flow: Mapping[str, Flow] = field(default_factory=dict)
    statements: str | None = None
    """Its ops that have no results, if some regions write them without the prefix. Any other bare word is a keyword."""
    defines: str = ""
    """Ops with no `syntax` that define their leading `@name`, although their names suggest that they refer to it."""
    refers: str = ""
    """Those of which the reverse is true."""


def by_full_name(dialect: str, table: Mapping[str, T]) -> dict[str, T]:
    return {f"{dialect}.{name}": entry for names, entry in table.items() for name in names.split()}


PLAIN = OpSyntax()
"""The conventions get this op right, and its types can be trusted."""
SAME = OpSyntax(results="t0", operands="t0", needs_type=True)
"""`%r = op %a, %b : T`"""
CAST = OpSyntax(results="outputs", operands="inputs", needs_type=True)
"""`%r = op %a : A to B`"""
TYPED = OpSyntax(results="t0", operands="?", needs_type=True)
"""The first type written is the result's."""
INDEX = OpSyntax(results="index", operands="?")
TERMINATOR = OpSyntax(operands="inputs")
"""`op %a, %b : A, B`"""
FUNCTION = OpSyntax(function=True, isolated=True, ordered=True)
CALL = OpSyntax(calls=True, needs_type=True)
