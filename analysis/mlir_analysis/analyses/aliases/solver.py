"""The fixed point over the edges, found again only for what an edit can reach.

A handle's *terms* are variables and arguments of its own function, so they hold for every call of
that function. A call puts its own operands in for those arguments. *Origins* put in every caller's.
"""

import time
from collections.abc import Callable, Iterable

from ...dialects.tf.devices import device_of
from ...dialects.tf.types import is_resource
from ...ir.functions import is_public
from ...ir.nodes import Op, Region, Value
from ...ir.scopes import enclosing_scopes
from .links import Actual, Links, Node
from .variables import UNKNOWN, Kind, Variable, given_variable, is_parameter, made_variable

Term = Variable | Value
Terms = frozenset[Term]

ANY: Terms = frozenset([UNKNOWN])
_NONE: Terms = frozenset()
_MOST_TERMS = 256
"""A loop that shuffles thousands of handles would otherwise take quadratic time."""


class Solver:
    """Works out each handle's terms from the links, and again for those that an edit makes dirty."""

    def __init__(self, links: Links) -> None:
        self.facts: dict[Node, Terms] = {}
        """Every handle's terms; but a parameter's origins, since its only term is itself."""
        self.parameters: set[Value] = set()
        self.seeds: dict[Value, tuple[Variable, Region]] = {}
        """The handles that are made, or given from outside, with the outermost region that sees each."""
        self.makers: dict[Variable, dict[Region, set[Value]]] = {}
        """The same, by variable."""
        self.namesakes: dict[str, set[Variable]] = {}
        """The variables of `makers` that are looked up in a container, by their name there."""
        self.holders: dict[Term, set[Value]] = {}
        """The values whose facts have each term."""
        self.changed: set[Node] = set()
        self.regrouped: set[tuple[Variable, Region]] = set()
        """What was worked out anew, and whose makers changed. Whoever follows the solver takes them out."""
        self._links = links
        self._readers: dict[Node, set[Node]] = {}
        self._reads: dict[Node, set[Node]] = {}
        self._queue: set[Node] = set()
        # Parameters wait for all the others, as each may have thousands of callers to join.
        self._late_queue: set[Node] = set()

    def terms(self, node: Node) -> Terms:
        """What a handle may stand for, in any call of its function."""
        return frozenset([node]) if isinstance(node, Value) and node in self.parameters else self.facts.get(node, ANY)

    def origins(self, node: Node) -> Terms:
        """Its terms, with what all callers pass in place of the arguments."""
        return _join(self._resolved(self.terms(node), lambda parameter: self.facts.get(parameter, ANY)))

    def advance(self, deadline: float) -> bool:
        """Works until the deadline. True once the fixed point is reached."""
        dirty = self._links.dirty
        while dirty or self._queue or self._late_queue:
            for _ in range(32):
                if dirty:
                    self._reset(dirty.pop())
                elif queue := self._queue or self._late_queue:
                    self._evaluate(queue.pop())
            if time.perf_counter() > deadline:
                return False
        return True

    def _reset(self, node: Node) -> None:
        self._links.dirty.update(self._readers.pop(node, ()))
        for read in self._reads.pop(node, ()):
            if readers := self._readers.get(read):
                readers.discard(node)
                if not readers:
                    del self._readers[read]
        if node in self.facts:
            self._forget(node)
        if isinstance(node, Actual):
            if node in self._links.incoming:
                self._start(node)
        elif node.alive and (is_resource(node.type) or node in self._links.incoming):
            if is_parameter(node):
                self.parameters.add(node)
                is_entry = node not in self._links.callers or _is_public(node.region.op)
                variable = given_variable(node) if is_entry else None
            else:
                variable = made_variable(node)
            if variable:
                *_, scope = enclosing_scopes(node.region)
                self.seeds[node] = group = variable, scope
                self.makers.setdefault(variable, {}).setdefault(scope, set()).add(node)
                self.regrouped.add(group)
                if variable.kind in (Kind.NAMED, Kind.UNNAMED):
                    self.namesakes.setdefault(variable.name, set()).add(variable)
            self._start(node)

    def _start(self, node: Node) -> None:
        self.facts[node] = _NONE
        self.changed.add(node)
        (self._late_queue if node in self.parameters else self._queue).add(node)

    def _forget(self, node: Node) -> None:
        self._set(node, _NONE)
        del self.facts[node]
        self.changed.add(node)
        self._queue.discard(node)
        self._late_queue.discard(node)
        if isinstance(node, Value):
            self.parameters.discard(node)
            if group := self.seeds.pop(node, None):
                variable, scope = group
                self.regrouped.add(group)
                self.makers[variable][scope].remove(node)
                if not self.makers[variable][scope]:
                    del self.makers[variable][scope]
                if not self.makers[variable]:
                    del self.makers[variable]
                    self.namesakes.get(variable.name, set()).discard(variable)
                    if not self.namesakes.get(variable.name):
                        self.namesakes.pop(variable.name, None)

    def _evaluate(self, node: Node) -> None:
        def read(other: Node, is_origins: bool = False) -> Terms:
            self._readers.setdefault(other, set()).add(node)
            self._reads.setdefault(node, set()).add(other)
            return self.facts.get(other, ANY) if is_origins else self.terms(other)

        seed = self.seeds.get(node) if isinstance(node, Value) else None
        parts: list[Iterable[Term]] = [seed[:1]] if seed else []
        if isinstance(node, Value) and node in self.parameters:
            for op in self._links.callers.get(node, ()):
                parts += self._resolved(read(Actual(op, node)), lambda outer: read(outer, is_origins=True))
            facts = _join(parts)
        else:
            for source, op, is_return in self._links.incoming.get(node, ()):
                terms = read(source) if source else ANY
                if is_return:
                    parts += [
                        read(Actual(op, term)) if isinstance(term, Value) else _returned(term, op) for term in terms
                    ]
                else:
                    parts.append(terms)
            facts = _join(parts) if seed or node in self._links.incoming else ANY
            facts = ANY if len(facts) > _MOST_TERMS else facts
        if facts != self.facts[node]:
            self._set(node, facts)
            for reader in self._readers.get(node, ()):
                (self._late_queue if reader in self.parameters else self._queue).add(reader)

    def _set(self, node: Node, facts: Terms) -> None:
        old, self.facts[node] = self.facts[node], facts
        if isinstance(node, Value):
            for term in old - facts:
                self.holders[term].remove(node)
                if not self.holders[term]:
                    del self.holders[term]
            for term in facts - old:
                self.holders.setdefault(term, set()).add(node)

    @staticmethod
    def _resolved(terms: Terms, origins_of: Callable[[Value], Terms]) -> list[Iterable[Term]]:
        return [origins_of(term) if isinstance(term, Value) else (term,) for term in terms]


def _returned(variable: Variable, call: Op) -> Iterable[Term]:
    """A callee's name for a variable means another one outside, if the call chooses the device."""
    return ANY if variable.moves_with(device_of(call)) else (variable,)


def _join(parts: list[Iterable[Term]]) -> Terms:
    joined = _NONE.union(*parts)
    return ANY if UNKNOWN in joined else joined


def _is_public(function: Op | None) -> bool:
    if function and _is_public not in function.form.cache:  # It searches a header that may be huge.
        function.form.cache[_is_public] = is_public(function)
    return bool(function and function.form.cache[_is_public])
