"""What a dialect gives to `define(interfaces=...)` to have its ops verified beyond their declarations.

    def _has_a_size_for_each_open_axis(op: OpView) -> str | None:
        if op.count("sizes") != op.shape("result").count(None):
            return "needs one size for each `?` of its result"
        return None

    DIALECT.define("empty", interfaces=[Verifier(_has_a_size_for_each_open_axis)])

A message goes on from the op's name.
"""

from collections.abc import Callable
from dataclasses import dataclass

from ...syntax.form import Form
from ...syntax.type_clause import Types
from .view import OpView

Check = Callable[[OpView], str | None]
"""Says what is wrong, or None."""
RegionRule = Callable[[OpView, int], Types | None]
"""The types for the region of this number, in the order of the text. None where they are not known."""


class Verifier:
    """Checks of what an op's own text says. They run once for each form, in order, until one finds a fault."""

    def __init__(self, *checks: Check) -> None:
        self.checks = checks


@dataclass(frozen=True, slots=True)
class RegionTypes:
    """What an op passes to its regions, and wants back from them."""

    terminators: tuple[str, ...] = ()
    """The op that leaves each region. The last stands for any further regions."""
    yields: RegionRule | None = None
    """The operands of that op."""
    arguments: RegionRule | None = None
    """Those of the entry block."""


@dataclass(frozen=True, slots=True)
class SymbolUse:
    """The first `@name` that the op writes must be defined. `check` is also given the form that defines it."""

    check: Callable[[OpView, Form], str | None]
