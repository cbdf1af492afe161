"""Which ops are sure to survive dead-code elimination.

TensorFlow prunes what nothing fetches, and compilers drop pure ops whose results are not used. Such an op never runs,
so it demands nothing. A value is *live* here only where that is proved: a chain of uses leads from it to a result of
its function, or to an op without results, which is there for its effect.
"""

from collections.abc import Generator, Iterable
from typing import NamedTuple, TypeAlias

from ...definitions.control_flow import Control
from ...ir import flow
from ...ir.change import Change
from ...ir.functions import exits, is_function
from ...ir.nodes import Label, Op, Region, Value
from .interfaces import READS_ONLY_SHAPE
from .semantics import semantics_of

_DEEPEST_CALL = 3
"""An argument is followed into so many nested calls. This also ends the search in a function that calls itself."""


class _Question(NamedTuple):
    """Whether a value is live, asked from inside so many calls."""

    value: Value
    calls: int


_Search: TypeAlias = Generator[_Question, bool, bool]
"""Yields each question that its answer rests on. Chains of uses are too long for Python's own stack."""


class Liveness:
    """Answers on demand, and remembers. An edit checks again only the values next to it."""

    def __init__(self) -> None:
        self._answers: dict[_Question, bool] = {}
        self._asked_of: dict[Op, set[_Question]] = {}
        """For each op, the questions about its operands for which it was looked at."""
        self._exits: dict[Region, list[Op]] = {}

    def runs(self, op: Op) -> bool:
        """Whether an op is kept. For a call: whether all that its callee keeps is kept."""
        is_call = semantics_of(op).control is Control.CALL
        return self._solve(self._runs_whole(op, 0) if is_call else self._runs(op, 0))

    def update(self, change: Change) -> bool:
        """Takes in an edit. True if an earlier answer may no longer hold."""
        if not self._answers:
            return False
        if not _is_structural(change) and self._still_holds(change):
            return False
        self._answers.clear()
        self._asked_of.clear()
        self._exits.clear()
        return True

    def _still_holds(self, change: Change) -> bool:
        touched = [*change.edited, *change.rebound]
        for region in {statement.parent for statement in touched}:
            if region in self._exits and self._exits[region] != exits(region):
                touched += [*self._exits.pop(region), *exits(region)]
        stale: set[_Question] = set()
        for op in touched:
            if isinstance(op, Op):
                stale |= self._asked_of.pop(op, set())
                stale.update(_questions_about([*op.operands, *op.results]))
        for question in _questions_about(change.dead):
            self._answers.pop(question, None)
        old = {question: self._answers.pop(question) for question in stale if question in self._answers}
        return all(self._solve(_any_live([value], calls)) == answer for (value, calls), answer in old.items())

    def _solve(self, search: _Search) -> bool:
        stack: list[tuple[_Question | None, _Search]] = [(None, search)]
        answer: bool | None = None
        while True:
            question, search = stack[-1]
            try:
                needed = next(search) if answer is None else search.send(answer)
            except StopIteration as finished:
                answer = bool(finished.value)
                if question is None:
                    return answer
                self._answers[question] = answer
                stack.pop()
                continue
            if (answer := self._answers.get(needed)) is None:
                stack.append((needed, self._is_live(needed)))

    def _is_live(self, question: _Question) -> _Search:
        value, calls = question
        for user in value.users:
            self._asked_of.setdefault(user, set()).add(question)
            if not value.precedes(user):  # Left out, so that no answer rests on itself.
                continue
            for number in user.operand_numbers(value):
                if (yield from self._needs_operand(user, number, calls)):
                    return True
        return False

    def _needs_operand(self, op: Op, number: int, calls: int) -> _Search:
        if op.parent not in self._exits:
            self._exits[op.parent] = exits(op.parent)
        if op in self._exits[op.parent]:
            return (yield from self._is_returned_live(op.parent, number, calls))
        control, operands, results = semantics_of(op).control, flow.data_operands(op), flow.data_results(op)
        if number >= len(operands):  # A control token.
            return (yield from self._runs(op, calls))
        if op.form.definition.has(READS_ONLY_SHAPE) or control is Control.FEED:
            return False
        passed = number - (len(operands) - len(flow.passed_operands(op)))
        if passed < 0 or (len(operands) == 1 and control is None):
            return (yield from self._runs(op, calls))
        if control is Control.CALL:
            arguments = [body.arguments[passed] for body in flow.bodies(op) or () if passed < len(body.arguments)]
            if calls == _DEEPEST_CALL or not (yield from _any_live(arguments, calls + 1)):
                return False
            return (yield from self._runs_whole(op, calls))
        if control in (Control.SWITCH, Control.MERGE):
            return (yield from self._runs(op, calls))
        # A loop or an identity drops an operand along with its result. A branch may not use it at all.
        is_paired = control in (None, Control.WHILE, Control.FOR)
        return is_paired and (yield from _any_live(results[passed : passed + 1], calls))

    def _is_returned_live(self, region: Region, number: int, calls: int) -> _Search:
        owner = region.op
        if owner and semantics_of(owner).control is Control.INLINE and number < len(flow.data_results(owner)):
            return (yield _Question(owner.results[number], calls))
        return (yield from self._region_runs(region, calls))

    def _runs(self, op: Op, calls: int) -> _Search:
        return (yield from _any_live(op.results, calls) if op.results else self._region_runs(op.parent, calls))

    def _runs_whole(self, call: Op, calls: int) -> _Search:
        """Once a call is inlined, what only an unused result needs is dropped."""
        for result in flow.data_results(call):
            if not (yield _Question(result, calls)):
                return False
        return (yield from self._runs(call, calls))

    def _region_runs(self, region: Region, calls: int) -> _Search:
        while (owner := region.op) and not is_function(owner):
            if semantics_of(owner).rule and owner.results:  # Its region gives each element, and is kept with it.
                return (yield from self._runs_whole(owner, calls))
            if semantics_of(owner).control is not Control.INLINE:
                return False
            if owner.results:
                return (yield from _any_live(owner.results, calls))
            region = owner.parent
        return True


def _is_structural(change: Change) -> bool:
    """Whether an edit touches symbols, labels or the header of a region, or fills or empties a region."""
    return bool(change.stale_symbols) or any(
        isinstance(each, Label)
        or (isinstance(each, Op) and each.regions)
        or len(each.parent.items) <= len(change.added)
        for each in change.edited
    )


def _any_live(values: Iterable[Value], calls: int) -> _Search:
    for value in values:
        if (yield _Question(value, calls)):
            return True
    return False


def _questions_about(values: Iterable[Value | None]) -> list[_Question]:
    return [_Question(value, calls) for value in values if value for calls in range(_DEEPEST_CALL + 1)]
