"""What every rewrite returns."""

from dataclasses import dataclass, field

from ..ir.diagnostic import Diagnostic
from ..syntax.buffer import TextEdit


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Edits that do not overlap, or else the reasons why nothing may change."""

    edits: list[TextEdit] = field(default_factory=list)
    refusals: list[Diagnostic] = field(default_factory=list)
