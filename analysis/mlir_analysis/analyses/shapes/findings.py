"""The diagnostics: proven mismatches, and the places where a new dimension is worked out."""

import heapq

from ...dialects import flow
from ...dialects.dialect import Control
from ...ir.diagnostic import Diagnostic, Note, Severity
from ...ir.nodes import Op, Region, position_of
from ..excerpts import shorten
from .expressions import Expr, Symbol, atoms_in
from .instances import BodyInstance
from .naming import Naming
from .op_facts import Mismatch
from .semantics import semantics_of
from .views import Views

_LONGEST_MESSAGE = 160


class Findings:
    """Good until a report changes: edits keep the order of the ops that they leave."""

    def __init__(self, views: Views, naming: Naming) -> None:
        self._views, self._naming = views, naming
        self._mismatches: list[tuple[Op, BodyInstance, Mismatch]] = []
        first: dict[Expr, tuple[Op, BodyInstance, int]] = {}
        for instance in views.instances():
            for op, report in instance.reports.items():
                if report.mismatch:
                    self._mismatches.append((op, instance, report.mismatch))
                for dim, number, _ in report.computed:
                    if op.results[number].is_written and (dim not in first or op.position < first[dim][0].position):
                        first[dim] = op, instance, number
        self._computed = {
            op: (instance, number) for op, instance, number in sorted(first.values(), key=lambda each: -each[2])
        }
        self._hints: dict[int, list[Diagnostic]] = {}

    def first(self, limit: int) -> tuple[list[Diagnostic], int]:
        real = [
            each
            for each in self._mismatches
            if not self._may_be_skipped(each[0]) or semantics_of(each[0]).types_mismatch()
        ]
        warnings = [self._warning(*each) for each in heapq.nsmallest(limit, real, key=lambda each: each[0].position)]
        if limit not in self._hints:
            self._hints[limit] = [self._hint(op) for op in heapq.nsmallest(limit, self._computed, key=position_of)]
        return [*warnings, *self._hints[limit]][:limit], len(real) + len(self._computed)

    def _hint(self, op: Op) -> Diagnostic:
        instance, number = self._computed[op]
        value = op.results[number]
        message = f"{value.name} has shape {self._naming.list_text(instance[value].shape or ())}"
        return Diagnostic("shape-computed", Severity.HINT, _shortened(message), value)

    def _warning(self, op: Op, instance: BodyInstance, mismatch: Mismatch) -> Diagnostic:
        naming = self._naming
        message = mismatch.what.format(
            _shortened(naming.text(mismatch.first)), _shortened(naming.text(mismatch.second))
        )
        shapes = {value: instance.seen(value, op).shape for value in flow.data_operands(op)[:64] if value}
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
            instance = self._views.instance_of(inner.parent)
            if instance and instance.may_jump_past(inner):
                return True
            if instance and semantics_of(inner).control is Control.BRANCH and inner.operands:
                test = instance.seen(inner.operands[0], inner).contents or ()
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
