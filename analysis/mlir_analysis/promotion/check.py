"""The editor's `promote` diagnostics: what is in the way of promoting @main, or a module's only public function."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import islice

from ..analyses.aliases import Aliases, Kind
from ..analyses.aliases.links import mentioned_functions
from ..dialects.tf.reach import Reach
from ..dialects.tf.resources import GRAPH
from ..incremental.analysis import Analysis
from ..incremental.tasks import Task, run_until, steps
from ..ir.change import Change
from ..ir.chunk import Chunk
from ..ir.diagnostic import Diagnostic, Severity
from ..ir.functions import functions_in, is_public, symbol_name
from ..ir.nodes import Label, Op, Region, Statement, Value
from .decompositions import decomposition_of
from .graphs import is_router
from .obstacles import Audience
from .plan import Plan, untyped_handles
from .steps import Access
from .unseen_code import unseen_code

_RUN = re.compile(r"""RUN:.*?-tf-promote-resources-to-args(?:=["'{]*functions=["']?([^\s"'}]*))?""")
_MOST_COMMENTS = 40


def requested_functions(lines: list[str]) -> list[str]:
    """Those that a RUN line at the top of the file asks the pass to promote."""
    for line in islice(lines, _MOST_COMMENTS):
        if "//" not in line[:20] and line[:20].strip():
            break
        if match := _RUN.search(line, 0, 2000):
            return (match[1] or "main").split(",")
    return []


class PromotionCheck(Analysis):
    """Plans the promotion anew only after an edit that may change its obstacles.

    Most edits to reads and writes cannot: those with a *twin*, which shows the same type of the same variable.
    """

    def __init__(self, chunk: Chunk) -> None:
        super().__init__(chunk)
        self._basis: tuple[int, list[str]] | None = None
        self._pending: Iterator[None] | None = None
        self._forget()

    def update(self, change: Change) -> None:
        if self._basis and (self._pending or change.symbols or not self._absorbs(change)):
            self._basis = None

    def advance(self, deadline: float) -> bool:
        aliases = self.chunk.analysis(Aliases)
        if not aliases.advance(deadline):
            return False
        requested = requested_functions(self.chunk.lines)
        if self._basis != (basis := (aliases.revision, requested)):
            self._forget()
            self._basis = basis
            self._pending = steps(self._plan(requested)) if requested or aliases.handles else None
        self._pending = run_until(deadline, self._pending)
        return not self._pending

    def diagnostics(self, limit: int) -> tuple[list[Diagnostic], int]:
        return self._found[:limit], len(self._found)

    def _forget(self) -> None:
        self._found: list[Diagnostic] = []
        self._handles: set[Value] = set()
        self._delicate: set[Value] = set()
        """Handles for which each access counts."""
        self._twins: Counter[Hashable] = Counter()
        self._accesses: dict[Op, Hashable] = {}
        self._watched: set[Op] = set()
        self._ends: dict[Region, object] = {}
        self._entries: set[Region] = set()
        """The bodies of promoted functions that nothing calls."""
        self._idle: set[Op] = set()
        self._is_fragile = False
        """Any edit may give a write its missing way to a graph's fetch, or change where a dataset comes from."""

    def _plan(self, requested: list[str]) -> Task[None]:
        plans = [Plan(self.chunk, function) for function in targets(self.chunk, requested)]
        for plan in plans:
            yield plan.run()
            found = plan.obstacles.diagnostics(Audience.TEST_AUTHOR if requested else Audience.USER)
            self._found += found if requested else [replace(each, severity=Severity.WARNING) for each in found]
            yield self._watch(plan)
        self._found.sort(key=lambda each: (each.span, each.message))
        accesses = (step for plan in plans for body in plan.bodies for step in body.steps if isinstance(step, Access))
        for count, (op, *_) in enumerate(accesses):
            if op not in self._accesses:
                self._enlist(op, self._twin_key(op))
            if not count % 64:
                yield None

    def _watch(self, plan: Plan) -> Task[None]:
        self._watched |= plan.involved | plan.fetches.fetched | plan.suspects.keys()
        self._is_fragile |= bool(plan.fetches.unfetched) or Reach.RUNS_DATASET.value in plan.suspects.values()
        # A function without a body may be given one.
        callees = (each for op in plan.suspects for each in mentioned_functions(op))
        self._ends.update((region, self._end(region)) for each in callees for region in each.regions)
        if not any(self.chunk.symbols.uses(plan.function)):
            self._entries.update(plan.function.regions)
        # A branch that no variable enters still has to be one block.
        self._ends.update((body.region, self._end(body.region)) for body in plan.bodies)
        for region in (*plan.function.regions, *(body.region for body in plan.bodies if body.is_touched)):
            self._ends[region] = self._end(region)
            self._watched.update(
                last for last in region.items[-1:] if isinstance(last, Op) and region not in self._entries
            )
        for frame in plan.frames.values():
            self._idle.update([frame.function] * frame.is_idle)
            self._handles.update(frame.held)
            for count, (handle, held) in enumerate(frame.held.items()):
                if len(held) > 1 or any(each.kind is Kind.LOCAL or each in plan.obstacles.variables for each in held):
                    self._delicate.add(handle)
                if not count % 64:
                    yield None

    def _end(self, region: Region) -> object:
        if not region.items:
            return None
        first, last = region.items[0], region.items[-1]
        return type(first), last.name if isinstance(last, Op) and region in self._entries else last

    def _twin_key(self, op: Op) -> Hashable:
        """None unless it is an access that could be swapped for any other with the same key."""
        if not (how := decomposition_of(op)):
            return None
        handles = tuple(op.operands[: how.handles])
        if not (self._delicate.isdisjoint(handles) and self._handles.isdisjoint(op.operands[how.handles :])):
            return None
        if how.writes and op.parent.op and op.parent.op.name == GRAPH:
            return None
        return op.parent, handles, how.shown, how.writes and op.parent not in self._entries

    def _enlist(self, op: Op, key: Hashable) -> None:
        if key is None:
            self._watched.add(op)
        else:
            self._accesses[op] = key
            self._twins[key] += 1

    def _absorbs(self, change: Change) -> bool:
        """Takes in an edit, and says whether the obstacles are surely what they were."""
        if not self._ends:
            return True
        edited = [*change.removed, *change.added, *change.rebound]
        if self._is_fragile or any(map(self._is_structural, edited)):
            return False
        if any(
            self._ends[region] != self._end(region) for region in self._ends.keys() & {each.parent for each in edited}
        ):
            return False
        lost = [self._accesses.pop(op) for op in edited if isinstance(op, Op) and op in self._accesses]
        for op in (*change.added, *change.rebound):
            if isinstance(op, Op) and not op.fault and not self._handles.isdisjoint(op.operands):
                if not self._twins[key := self._twin_key(op)]:
                    return False
                self._enlist(op, key)
        self._twins.subtract(lost)
        return all(self._twins[key] for key in lost)

    def _is_structural(self, statement: Statement) -> bool:
        if not isinstance(statement, Op):
            return isinstance(statement, Label)
        if statement in self._watched or is_router(statement.form) or any(untyped_handles(statement)):
            return True
        if unseen_code(statement) and any(
            region in self._ends for op in statement.ancestors() for region in op.regions
        ):
            return True
        return not self._idle.issuperset(mentioned_functions(statement))


def targets(chunk: Chunk, names: list[str]) -> list[Op]:
    """The functions of these names; without any, each module's @main or only public function."""
    functions = [each for each in functions_in(chunk.body) if each.name == "func.func"]
    if names:
        return [each for name in dict.fromkeys(names) for each in functions if symbol_name(each) == name]
    modules: dict[Region, list[Op]] = {}
    for function in functions:
        if function.regions:
            modules.setdefault(function.parent, []).append(function)
    found = (
        [it for it in each if symbol_name(it) == "main"] or [*filter(is_public, each)] for each in modules.values()
    )
    return [each[0] for each in found if len(each) == 1]
