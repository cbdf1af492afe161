"""The sound analysis: it follows handles through every call, branch and loop of a chunk."""

import time
from collections import deque
from collections.abc import Collection, Container, Iterator
from itertools import chain
from typing import cast

from ...definitions.control_flow import Control
from ...dialects.tf.resources import access_of
from ...incremental.analysis import Analysis
from ...ir import flow
from ...ir.change import Change
from ...ir.chunk import Chunk
from ...ir.diagnostic import Diagnostic
from ...ir.functions import function_of
from ...ir.nodes import Op, Region, Value, position_of
from . import findings
from .findings import order
from .links import Actual, Links, Node
from .placement import Placements, is_one_device
from .solver import ANY, Solver, Terms
from .variables import UNKNOWN, Kind, Variable


class Aliases(Analysis):
    """What each handle of a chunk may stand for, and the `alias` diagnostics."""

    def __init__(self, chunk: Chunk) -> None:
        super().__init__(chunk)
        self.revision = 0
        """Goes up whenever what a handle stands for is worked out anew. Reads and writes leave it alone."""
        self._links = Links(chunk)
        self._solver = Solver(self._links)
        self._calls: set[Op] = set()
        self._names: set[tuple[str, Region]] = set()
        """The names whose variables in some function are to be compared again."""
        self._findings: dict[object, list[Diagnostic]] = {}
        self._sorted: list[Diagnostic] | None = None

    def update(self, change: Change) -> None:
        self._links.update(change)

    def advance(self, deadline: float) -> bool:
        solver = self._solver
        if not (self._links.advance(deadline) and solver.advance(deadline)):
            return False
        while solver.regrouped or solver.changed or self._calls or self._names:
            self.revision, self._sorted = self.revision + 1, None
            for _ in range(32):
                self._judge_next()
            if time.perf_counter() > deadline:
                return False
        return True

    def diagnostics(self, limit: int) -> tuple[list[Diagnostic], int]:
        if self._sorted is None:
            self._sorted = sorted(chain(*self._findings.values()), key=lambda each: (each.span, each.message))
        return self._sorted[:limit], len(self._sorted)

    @property
    def handles(self) -> Collection[Node]:
        """For `in`, and to tell whether the chunk has any."""
        return self._solver.facts.keys()

    def terms(self, value: Value, passed_by: Op | None = None) -> Terms:
        """Variables, and arguments of the value's own function. For a parameter that an op passes, that op's terms."""
        return self._solver.terms(Actual(passed_by, value) if passed_by else value)

    def origins(self, value: Value) -> frozenset[Variable]:
        """The variables that a handle may stand for, or `UNKNOWN` alone."""
        return cast(frozenset[Variable], self._solver.origins(value))

    def makers(self, variable: Variable) -> list[Value]:
        """The arguments and ops that stand for a variable, in the order of the text."""
        return sorted(chain(*self._solver.makers.get(variable, {}).values()), key=order)

    def lookalikes(self, variable: Variable) -> list[Variable]:
        """The other variables that may turn out to be this one, since a device or a container is left open."""
        return [
            each for each in self._solver.namesakes.get(variable.name, ()) if each != variable and each.may_be(variable)
        ]

    def handles_of(self, value: Value) -> list[Value]:
        """Every handle that may stand for one of this value's variables, itself included, in the order of the text."""
        solver = self._solver
        if value not in solver.facts:
            return []
        if (origins := solver.origins(value)) == ANY:
            return sorted((node for node in solver.facts if isinstance(node, Value)), key=order)
        alike = [other for variable in self.origins(value) for other in self.lookalikes(variable)]
        found = {value}.union(*(solver.holders.get(variable, ()) for variable in (*origins, *alike, UNKNOWN)))
        return sorted(found.union(*(solver.holders.get(each, ()) for each in found)), key=order)

    def accesses(self, value: Value) -> list[tuple[Op, str]]:
        """Each op that may "read", "write" or otherwise "use" its variable, in the order of the text."""
        users = {user for handle in self.handles_of(value) for user in handle.users}
        return [(op, access) for op in sorted(users, key=position_of) if (access := access_of(op))]

    def must_alias(self, value: Value, others: list[Value]) -> set[Value]:
        """Those that are surely this value's variable, within one run of their function if they share one."""
        terms, origins = self.terms(value), self.origins(value)
        if len(origins) == 1 and self._is_one_variable(*origins):
            return {each for each in others if self.origins(each) == origins}
        term = next(iter(terms)) if len(terms) == 1 else None
        if isinstance(term, Value) or (term and term.kind is Kind.NAMED and not term.device.varies):
            return {each for each in others if self.terms(each) == terms and function_of(each) is function_of(value)}
        originals: dict[Value, Value] = {}
        original = self._copied_from(value, originals)
        return {each for each in others if self._copied_from(each, originals) is original}

    def path(self, value: Value, variable: Variable, known: Container[object] = ()) -> list[Value]:
        """A shortest chain of handles from where a variable is made or given, or lost sight of, to a value.

        It may start at one of the `known` handles instead, whose own paths the caller has already.
        """
        following: dict[Node, Node | None] = {value: None}
        queue: deque[Node] = deque([value])
        node: Node | None = value
        while queue:
            if (node := queue.popleft()) in known:
                break
            seed = self._solver.seeds.get(node) if isinstance(node, Value) else None
            sources = [each for each in self._sources(node) if self._may_hold(each, variable)]
            if (seed and seed[0] == variable) or not sources:
                break
            for source in sources:
                if source not in following:
                    following[source] = node
                    queue.append(source)
        path = []
        while node:
            path += [node] if isinstance(node, Value) else []
            node = following[node]
        return path

    def _is_one_variable(self, variable: Variable) -> bool:
        """Whether it is the same one wherever it is named."""
        if variable.kind is Kind.NAMED:
            return is_one_device(Placements(self.chunk).of(variable, self.makers(variable)))
        return variable.kind in (Kind.ARGUMENT, Kind.GLOBAL)

    def _may_hold(self, node: Node, variable: Variable) -> bool:
        facts = self._solver.facts
        terms = facts.get(node, ANY)
        return variable in terms or any(isinstance(term, Value) and variable in facts[term] for term in terms)

    def _sources(self, node: Node) -> Iterator[Node]:
        """A call's result comes from the call's own operands, and not by way of the callee."""
        if isinstance(node, Value):
            callers = sorted(self._links.callers.get(node, ()), key=position_of)
            yield from (Actual(op, node) for op in callers)
        for source, op, is_return in sorted(self._links.incoming.get(node, ()), key=lambda edge: edge.op.position):
            if source and is_return:
                terms = self.terms(source)
                yield from (
                    Actual(op, each) for each in sorted((it for it in terms if isinstance(it, Value)), key=order)
                )
                yield from [source] * any(isinstance(term, Variable) for term in terms)
            elif source:
                yield source

    def _copied_from(self, value: Value, originals: dict[Value, Value]) -> Value:
        """The first of a chain of ops that each pass on one handle. `originals` remembers the answers."""
        copies = set()
        while value.op and value not in originals and value not in copies:
            edges, how = self._links.incoming.get(value, []), flow.flow_of(value.op)
            if len(edges) != 1 or not edges[0].source or (how and how.control not in (Control.FORWARD, Control.INLINE)):
                break
            copies.add(value)
            value = edges[0].source
        value = originals.get(value, value)
        originals |= dict.fromkeys(copies, value)
        return value

    def _judge_next(self) -> None:
        solver = self._solver
        if solver.regrouped:
            variable, scope = group = solver.regrouped.pop()
            self._record(group, findings.about_makers(variable, solver.makers.get(variable, {}).get(scope, set())))
            if variable.kind in (Kind.NAMED, Kind.UNNAMED):
                self._names.add((variable.name, scope))
            # Their notes link to the variable's first maker.
            solver.changed.update(each for each in solver.holders.get(variable, ()) if each in self._findings)
        elif solver.changed:
            node = solver.changed.pop()
            if isinstance(node, Actual):
                self._calls.add(node.op)
            else:
                found = list(findings.about_handle(node, solver, self._links)) if node in solver.facts else []
                self._record(node, found)
        elif self._calls:
            op = self._calls.pop()
            self._record(op, list(findings.about_call(op, solver, self._links)) if op.alive else [])
        elif self._names:
            name, scope = key = self._names.pop()
            makers = {each: solver.makers[each].get(scope) for each in solver.namesakes.get(name, ())}
            firsts = {each: min(made, key=order) for each, made in makers.items() if made and len(makers) > 1}
            self._record(key, list(findings.about_namesakes(firsts)))

    def _record(self, key: object, found: list[Diagnostic]) -> None:
        if found:
            self._findings[key] = found
        else:
            self._findings.pop(key, None)
