"""The editor's `promote` diagnostics: what is in the way of promoting @main, or a module's only public function."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from ..analyses.aliases import Aliases
from ..definitions.resources import StandardFunction
from ..incremental.analysis import Analysis
from ..incremental.tasks import Task, run_until, steps
from ..ir.change import Change
from ..ir.chunk import Chunk
from ..ir.diagnostic import Diagnostic, Severity
from ..ir.functions import functions_in, is_public, symbol_name
from ..ir.nodes import Op, Region
from ..lit.run_lines import run_lines
from .obstacles import Audience
from .plan import PromotionPlan
from .watch import Watch, ops_around

# `-tf-promote-resources-to-args=functions=main,other`
_PASS = re.compile(r"""-tf-promote-resources-to-args(?:=["'{]*functions=["']?([^\s"'}]*))?""")
_MOST_COMMENTS = 40


def requested_functions(lines: list[str]) -> list[str]:
    """Those that a RUN line at the top of the file asks the pass to promote."""
    head = takewhile(lambda line: "//" in line[:20] or not line[:20].strip(), islice(lines, _MOST_COMMENTS))
    for run in run_lines(list(head)):
        if match := _PASS.search(run.command):
            return (match[1] or "main").split(",")
    return []


class PromotionCheck(Analysis):
    """Plans anew only after an edit that may change the obstacles, and then for a few variables if it can."""

    def __init__(self, chunk: Chunk) -> None:
        super().__init__(chunk)
        self._requested: list[str] = []
        self._revision = -1
        """That of the aliases, when the plans were made."""
        self._functions: list[Op] = []
        self._found: list[Diagnostic] = []
        self._pending: Iterator[None] | None = None
        self._watch = Watch()
        self._watch.is_outdated = True

    def update(self, change: Change) -> None:
        if self._pending or change.symbols:
            self._watch.is_outdated = True
        if not self._watch.is_outdated:
            self._watch.update(change)

    def advance(self, deadline: float) -> bool:
        aliases = self.chunk.analysis(Aliases)
        if not aliases.advance(deadline):
            return False
        requested, watch = requested_functions(self.chunk.lines), self._watch
        if watch.is_outdated or requested != self._requested:
            self._requested, self._pending = requested, steps(self._plan_all(aliases))
            self._watch = Watch()
        elif not self._pending and (watch.edited_handles or self._revision != aliases.revision):
            self._pending = steps(self._plan_again(aliases))
        self._revision = aliases.revision
        self._pending = run_until(deadline, self._pending)
        if not self._pending:
            self._watch.explains_aliases = True
        return not self._pending

    def diagnostics(self, limit: int) -> tuple[list[Diagnostic], int]:
        return self._found[:limit], len(self._found)

    def _plan_all(self, aliases: Aliases) -> Task[None]:
        requested, self._found, self._watch = self._requested, [], Watch()
        self._functions = targets(self.chunk, requested) if requested or aliases.handles else []
        plans = [PromotionPlan(self.chunk, function) for function in self._functions]
        for plan in plans:
            yield plan.run()
            found = plan.obstacles.diagnostics(Audience.TEST_AUTHOR if requested else Audience.USER)
            self._found += found if requested else [replace(each, severity=Severity.WARNING) for each in found]
        self._found.sort(key=lambda each: (each.span, each.message))
        yield self._watch.add_plans(plans, are_whole=True)

    def _plan_again(self, aliases: Aliases) -> Task[None]:
        """Nothing was in the way of the stale variables. If that is still so, the other obstacles stand as they are."""
        variables = self._watch.stale_variables(aliases) if self._functions else None
        if not variables:
            yield self._plan_all(aliases)
            return
        handles = aliases.holders(variables)
        visited = ops_around(handles, aliases)
        plans = [PromotionPlan(self.chunk, function, variables, visited) for function in self._functions]
        for plan in plans:
            yield plan.run()
        if any(plan.obstacles or plan.unknown or plan.suspects for plan in plans):
            yield self._plan_all(aliases)
        else:
            self._watch.forget_edits(handles)
            yield self._watch.add_plans(plans, are_whole=False)


def targets(chunk: Chunk, names: list[str]) -> list[Op]:
    """The functions of these names; without any, each module's @main or only public function."""
    functions = [each for each in functions_in(chunk.body) if each.form.definition.interface(StandardFunction)]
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
