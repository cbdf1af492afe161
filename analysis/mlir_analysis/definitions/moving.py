"""What a dialect tells extraction and reduction, which move its ops and write new ones. Each is its interface."""

from typing import NamedTuple


class FunctionKind(NamedTuple):
    """How a dialect writes a function and its return."""

    function: str
    terminator: str
    most_results: int | None = None
    suffix: str = ""
    """What must follow the signature."""
    value_terminator: str = ""
    """The terminator where there are results, if that is another op."""
    argument_suffix: str = ""
    """What must follow each argument's type."""


class Moving(NamedTuple):
    """What only a dialect's C++ knows of where its ops may stand. Names are without the dialect's prefix."""

    nests_freely: bool = False
    """Its ops need not stay inside its other ops, unless their definitions or `need_their_parent` say so."""
    need_their_parent: tuple[str, ...] = ()
    """The ops that are valid only where they are. One that ends in `*` stands for all that start so."""
    inspects_producers: bool = False
    """Its verifiers look at which of its ops gives an operand, so no argument can stand in for that op."""
    branch: str = "br"
    """Its unconditional branch."""
    private_under: str = ""
    """An attribute of a module that allows no public function that it does not export."""
