"""The diagnostics: proven mismatches, and the places where a new dimension is worked out."""

import heapq

from ...dialects import flow
from ...dialects.dialect import Control
from ...ir.diagnostic import Diagnostic, Note, Severity
from ...ir.nodes import Op, Region, position_of
from ..excerpts import shorten
from .expressions import Expr, Symbol, atoms_in
from .frames import Frame
from .naming import Naming
from .plans import plan_of
from .site import Mismatch
from .views import Views

_LONGEST_MESSAGE = 160


class Findings:
    """Good until a remark changes: edits keep the order of the ops that they leave."""

    def __init__(self, views: Views, naming: Naming) -> None:
        self._views, self._naming = views, naming
        self._mismatches: list[tuple[Op, Frame, Mismatch]] = []
        first: dict[Expr, tuple[Op, Frame, int]] = {}
        for frame in views.frames():
            for op, remark in frame.remarks.items():
                if remark.mismatch:
                    self._mismatches.append((op, frame, remark.mismatch))
                for dim, number, _ in remark.computed:
                    if op.results[number].is_written and (dim not in first or op.position < first[dim][0].position):
                        first[dim] = op, frame, number
        self._computed = {
            op: (frame, number) for op, frame, number in sorted(first.values(), key=lambda each: -each[2])
        }
        self._hints: dict[int, list[Diagnostic]] = {}

    def first(self, limit: int) -> tuple[list[Diagnostic], int]:
        real = [each for each in self._mismatches if not self._may_be_skipped(each[0]) or plan_of(each[0]).misfits()]
        warnings = [self._warning(*each) for each in heapq.nsmallest(limit, real, key=lambda each: each[0].position)]
        if limit not in self._hints:
            self._hints[limit] = [self._hint(op) for op in heapq.nsmallest(limit, self._computed, key=position_of)]
        return [*warnings, *self._hints[limit]][:limit], len(real) + len(self._computed)

    def _hint(self, op: Op) -> Diagnostic:
        frame, number = self._computed[op]
        value = op.results[number]
        message = f"{value.name} has shape {self._naming.list_text(frame[value].shape or ())}"
        return Diagnostic("shape-computed", Severity.HINT, _shortened(message), value)

    def _warning(self, op: Op, frame: Frame, mismatch: Mismatch) -> Diagnostic:
        naming = self._naming
        message = mismatch.what.format(
            _shortened(naming.text(mismatch.first)), _shortened(naming.text(mismatch.second))
        )
        shapes = {value: frame.seen(value, op).shape for value in flow.data_operands(op)[:64] if value}
        shaped = [(value, shape) for value, shape in shapes.items() if shape]
        involved = [each for each in shaped if mismatch.first in each[1] or mismatch.second in each[1]]
        sides = shaped if len(shaped) <= 2 else (involved or shaped)[:3]
        notes = tuple(Note(_shortened(f"{value.name} is {naming.list_text(shape)}"), value) for value, shape in sides)
        if notes:
            message += f" ({', '.join(note.message for note in notes)})"
        return Diagnostic("shape-mismatch", Severity.WARNING, message, op, notes)

    def _may_be_skipped(self, op: Op) -> bool:
        """Whether a test of shapes or constants guards it. The test may well be there to avoid this mismatch."""
        pending, seen = [op], set[Region]()
        while pending:
            inner = pending.pop()
            frame = self._views.frame_of(inner.parent)
            if frame and frame.may_jump_past(inner):
                return True
            if frame and plan_of(inner).control is Control.BRANCH and inner.operands:
                test = frame.seen(inner.operands[0], inner).contents or ()
                leaves = [atom for each in test for atom in atoms_in(each) if isinstance(atom, Symbol)]
                if test and not any(leaf.is_element for leaf in leaves):
                    return True
            if (region := inner.parent) not in seen:
                seen.add(region)
                view = self._views.by_body.get(region)
                pending += view.callers if view else [region.op] if region.op else []
        return False


def _shortened(text: str) -> str:
    return shorten(text, _LONGEST_MESSAGE)
