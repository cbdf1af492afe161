"""The fixed point over the edges.

A handle's *terms* are origins and arguments of its own function, so they hold for every call of
that function. A call puts its own operands in for those arguments. `origins` puts in every caller's.
"""

from collections.abc import Callable, Iterable

from ...incremental.worklist import Worklist
from ...ir.functions import is_public
from ...ir.memory import declared_memory
from ...ir.nodes import Op, Region, Value
from ...ir.scopes import enclosing_scopes
from ...syntax.per_form import PerForm
from .devices import device_of
from .links import Actual, Links, Node
from .variables import UNKNOWN, Identity, Variable, is_parameter

Term = Variable | Value
Terms = frozenset[Term]

ANY: Terms = frozenset([UNKNOWN])
_NONE: Terms = frozenset()
_MOST_TERMS = 256
"""A loop that shuffles thousands of handles would otherwise take quadratic time."""
_IS_PUBLIC: PerForm[bool] = PerForm()


class Solver(Worklist[Node, Terms]):
    """Its facts are each handle's terms; but a parameter's origins, since its only term is itself."""

    def __init__(
        self, links: Links, given: Callable[[Value], Variable], made: Callable[[Value], Variable | None]
    ) -> None:
        """`given` says what an entry function's argument stands for, and `made` what a result does, if it is new."""
        super().__init__()
        self.stale = links.stale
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
        self._links, self._given, self._made = links, given, made

    def terms(self, node: Node) -> Terms:
        """What a handle may stand for, in any call of its function."""
        return frozenset([node]) if isinstance(node, Value) and node in self.parameters else self.facts.get(node, ANY)

    def origins(self, node: Node) -> Terms:
        """Its terms, with what all callers pass in place of the arguments."""
        return _join(_resolved(self.terms(node), lambda parameter: self.facts.get(parameter, ANY)))

    def start(self, node: Node) -> Terms | None:
        """Nothing, for a node that is a handle."""
        is_linked = node in self._links.incoming
        if isinstance(node, Value):
            if not (node.alive and (is_linked or declared_memory(node) is self._links.memory)):
                return None
            self._seed(node)
        elif not is_linked:
            return None
        self.changed.add(node)
        return _NONE

    def evaluate(self, node: Node) -> Terms:
        """Joins what the node's edges bring."""
        seed = self.seeds.get(node) if isinstance(node, Value) else None
        parts: list[Iterable[Term]] = [seed[:1]] if seed else []
        if isinstance(node, Value) and node in self.parameters:
            for op in self._links.callers.get(node, ()):
                parts += _resolved(self._read(Actual(op, node)), self._read_origins)
            return _join(parts)
        for source, op, is_return in self._links.incoming.get(node, ()):
            terms = self._read(source) if source else ANY
            if is_return:
                parts += [self._read(Actual(op, it)) if isinstance(it, Value) else _returned(it, op) for it in terms]
            else:
                parts.append(terms)
        facts = _join(parts) if seed or node in self._links.incoming else ANY
        return ANY if len(facts) > _MOST_TERMS else facts

    def is_late(self, node: Node) -> bool:
        """A parameter may have thousands of callers to join."""
        return node in self.parameters

    def replaced(self, node: Node, old: Terms, new: Terms | None) -> None:
        """Keeps `holders` and the seeds in step."""
        if new is None:
            self.changed.add(node)
        if not isinstance(node, Value):
            return
        for term in old - (new or _NONE):
            self.holders[term].remove(node)
            if not self.holders[term]:
                del self.holders[term]
        if new is None:
            self._unseed(node)
        else:
            for term in new - old:
                self.holders.setdefault(term, set()).add(node)

    def _read(self, node: Node) -> Terms:
        self.depend_on(node)
        return self.terms(node)

    def _read_origins(self, parameter: Value) -> Terms:
        self.depend_on(parameter)
        return self.facts.get(parameter, ANY)

    def _seed(self, value: Value) -> None:
        if is_parameter(value):
            self.parameters.add(value)
            is_entry = value not in self._links.callers or _is_public(value.region.op)
            variable = self._given(value) if is_entry else None
        else:
            variable = self._made(value)
        if variable:
            *_, scope = enclosing_scopes(value.region)
            self.seeds[value] = group = variable, scope
            self.makers.setdefault(variable, {}).setdefault(scope, set()).add(value)
            self.regrouped.add(group)
            if variable.identity in (Identity.NAMED, Identity.UNNAMED):
                self.namesakes.setdefault(variable.name, set()).add(variable)

    def _unseed(self, value: Value) -> None:
        self.parameters.discard(value)
        if not (group := self.seeds.pop(value, None)):
            return
        variable, scope = group
        self.regrouped.add(group)
        self.makers[variable][scope].remove(value)
        if not self.makers[variable][scope]:
            del self.makers[variable][scope]
        if not self.makers[variable]:
            del self.makers[variable]
            self.namesakes.get(variable.name, set()).discard(variable)
            if not self.namesakes.get(variable.name):
                self.namesakes.pop(variable.name, None)


def _resolved(terms: Terms, origins_of: Callable[[Value], Terms]) -> list[Iterable[Term]]:
    return [origins_of(term) if isinstance(term, Value) else (term,) for term in terms]


def _returned(variable: Variable, call: Op) -> Iterable[Term]:
    """A callee's name for a variable means another one outside, if the call chooses the device."""
    return ANY if variable.moves_with(device_of(call)) else (variable,)


def _join(parts: list[Iterable[Term]]) -> Terms:
    joined = _NONE.union(*parts)
    return ANY if UNKNOWN in joined else joined


def _is_public(function: Op | None) -> bool:
    """Remembered, since it searches a header that may be huge."""
    if not function:
        return False
    known = _IS_PUBLIC.get(function.form)
    return _IS_PUBLIC.set(function.form, is_public(function)) if known is None else known
