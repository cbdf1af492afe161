"""What a plan is made of: for each block, the ops that change and what they do to variables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ..analyses.aliases import Variable
from ..ir.memory import mentions_resources
from ..ir.nodes import Op, Region, Value
from .decompositions import Decomposition

Held = frozenset[Variable]
"""The promoted variables that a handle may stand for. Empty for any other value."""


class Port(NamedTuple):
    """An operand, argument or result after the change."""

    old: int | None
    """Its number before; None if it is new."""
    variable: Variable | None = None
    """The variable whose value it now carries; None if it stays what it was."""


class Layout(NamedTuple):
    """What becomes of a list of operands, arguments or results."""

    ports: tuple[Port, ...]
    size: int
    """How long the list was."""

    @staticmethod
    def carrying(held: Sequence[Held], variables: Iterable[Variable]) -> Layout:
        """Each variable takes the place of its first handle, or else goes last. Other handles are dropped."""
        waiting, ports = dict.fromkeys(variables), []
        for old, each in enumerate(held):
            if not each:
                ports.append(Port(old))
            elif len(each) == 1 and (variable := next(iter(each))) in waiting:
                del waiting[variable]
                ports.append(Port(old, variable))
        return Layout((*ports, *(Port(None, variable) for variable in waiting)), len(held))

    @property
    def changes(self) -> bool:
        """Whether the list is to be edited at all."""
        return len(self.ports) != self.size or any(port.variable for port in self.ports)

    @property
    def variables(self) -> list[Variable]:
        """Those that it carries, in order."""
        return [port.variable for port in self.ports if port.variable]

    def within(self, first: int, size: int) -> Layout:
        """As part of a longer list, whose other elements stay."""
        shifted = (Port(None if old is None else old + first, variable) for old, variable in self.ports)
        return Layout((*map(Port, range(first)), *shifted, *map(Port, range(first + self.size, size))), size)

    def apply(self, texts: Sequence[str], render: Render) -> list[str]:
        """The new list's texts, given the old one's."""
        olds = ("" if port.old is None else texts[port.old] for port in self.ports)
        return [render(each, old) if each else old for (_, each), old in zip(self.ports, olds, strict=True)]


Render = Callable[[Variable, str], str]
"""The text of a port that carries a variable, given the text that was in its place, if any."""


class Removal(NamedTuple):
    """An op that only makes promoted handles, or passes them on."""

    op: Op


class Access(NamedTuple):
    """An op that reads or writes promoted variables, and is replaced by pure ops."""

    op: Op
    decomposition: Decomposition
    variables: list[Variable | None]
    """One for each handle operand. None for one that is not being promoted."""


class Passage(NamedTuple):
    """A call, branch, loop or region that variables go through."""

    op: Op
    inputs: Layout
    outputs: Layout
    bodies: list[Body]


class Body:
    """A region's one block, as it runs with certain variables."""

    def __init__(self, region: Region, invocation: Invocation) -> None:
        self.region, self.invocation = region, invocation
        self.steps: list[Removal | Access | Passage] = []
        self.needs: dict[Variable, Op] = {}
        """The variables whose value on entry matters, with the first op that needs each."""
        self.surely_read: set[Variable] = set()
        """Those of them that every run reads, so that none succeeds unless they have a value."""
        self.writes: dict[Variable, None] = {}
        self.locals: set[Variable] = set()
        """The local variables that are made in it."""
        self.is_touched = False
        """Some promoted handle is in it, or in what it runs."""

    def record(self, op: Op, needs: Iterable[Variable], writes: Iterable[Variable], reads: Iterable[Variable]) -> None:
        """Notes the next op: the variables that it may need, may write, and surely reads."""
        self.surely_read.update(each for each in reads if each not in self.writes)
        for variable in needs:
            if variable not in self.writes:
                self.needs.setdefault(variable, op)
        for variable in writes:
            self.writes[variable] = None


class Invocation:
    """A function with certain variables for its arguments. Calls that pass the same ones share it."""

    def __init__(self, function: Op, binding: dict[Value, Held]) -> None:
        self.function = function
        self.held = dict(binding)
        """Every promoted handle of the function."""
        self.names: dict[Variable, Value] = {}
        """The first handle to each variable."""
        self.body = Body(function.regions[0], self)
        self.is_idle = not mentions_resources(function.form)
        """Neither it nor what it calls has any handle."""
        self.is_open = True
        """It is still being walked, so a call to it is a recursion."""
        self.recursions: list[Op] = []
