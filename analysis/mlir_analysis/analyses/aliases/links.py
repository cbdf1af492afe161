"""The edges along which handles pass, kept up to date through edits."""

import time
from collections.abc import Iterable
from typing import Final, NamedTuple

from ...definitions.control_flow import Control
from ...definitions.memory import Choice, Memory, View
from ...incremental.worklist import release
from ...ir import flow, symbols
from ...ir.change import Change
from ...ir.chunk import Chunk
from ...ir.functions import is_function
from ...ir.memory import declared_memory, handle_transfers, memory_of, mentioned_memory
from ...ir.nodes import Formed, Op, Region, Statement, Value
from ...syntax.form import Form
from .devices import UNPLACED, written_device

_BATCH: Final = 512


class Actual(NamedTuple):
    """A function's argument, as one op passes it. This is what keeps calls apart."""

    op: Op
    parameter: Value


Node = Value | Actual


class Edge(NamedTuple):
    """One way in which a handle gets to a node."""

    source: Value | None
    """None where we cannot tell what arrives."""
    op: Op
    """The view, call, branch, loop or jump that it belongs to."""
    is_return: bool = False
    """The source lies in a function that the op runs."""


class _OpEdges(NamedTuple):
    """All that one op adds to the graph."""

    edges: list[tuple[Node, Edge]]
    arguments: list[Value]
    """The handles among the arguments of its own regions."""
    bodies: list[Region]
    """The regions whose arguments and terminators the edges rest on."""


_NO_EDGES: Final = _OpEdges([], [], [])


class Links:
    """The edges of one chunk for one kind of memory, by the node that they lead to."""

    def __init__(self, chunk: Chunk, memory: Memory) -> None:
        self.memory = memory
        self.incoming: dict[Node, list[Edge]] = {}
        self.callers: dict[Value, set[Op]] = {}
        """The ops that pass each parameter."""
        self.stale: set[Node] = set()
        """Nodes that came, went or got other edges. The solver takes them out."""
        self._unseen: list[list[Statement]] = [chunk.body.items[:]]
        self._plain_forms: set[Form] = set()
        """Those met on the first way through that bind no handle and pass none on."""
        self._defined: list[Value] = []
        """New values that may be handles. A header has thousands, and its errors are not to wait for them."""
        self._waiting: set[Op] = set()
        self._has_handles = False
        self._by_op: dict[Op, _OpEdges] = {}
        self._runners: dict[Region, set[Op]] = {}
        """The ops whose edges rest on each region."""
        self._branches: dict[Region, set[Op]] = {}

    def update(self, change: Change) -> None:
        """Notes the ops whose edges an edit may have changed."""
        for statement in change.removed:
            if isinstance(statement, Op):
                self._waiting.discard(statement)
                self._replace(statement, _NO_EDGES)
            if isinstance(statement, Formed) and self.memory in mentioned_memory(statement.form):
                self.stale.update(value for value in statement.defined if value.alive or self._is_handle(value))
        self.stale.update(self._handles(change.dead))
        for statement in change.added:
            if isinstance(statement, Formed) and self._matters(statement.form):
                self._note(statement)
        if self._has_handles and self.memory is Memory.RESOURCE and any(map(_places_regions, change.edited)):
            # A new header may have taken over old regions, whose handles are now on another device.
            added = set(change.added)
            regions = (region for each in change.added if isinstance(each, Op) for region in each.regions)
            self._unseen += [[each for each in region.items if each not in added] for region in regions]
        self._waiting.update(op for op in (*change.rebound, *change.stale_references) if self._may_link(op.form))
        if not self._has_handles:
            return
        for op in change.stale_references:
            if not flow.flow_of(op):  # It may give the address of a global, which has changed.
                self.stale.update(self._handles(op.results))
        for region in change.stale_boundaries:
            self._waiting.update(self._runners.get(region, ()))
        for region in change.stale_labels:
            self._waiting.update(self._branches.get(region, ()))

    def advance(self, deadline: float) -> bool:
        """Works until the deadline. True once every edge is up to date."""
        while self._unseen:
            items, plain = self._unseen[-1], self._plain_forms
            batch, items[-_BATCH:] = items[-_BATCH:], []
            if not items:
                self._unseen.pop()
            for statement in [each for each in batch if isinstance(each, Formed) and each.form not in plain]:
                if statement.form in plain or not self._matters(statement.form):
                    plain.add(statement.form)
                elif statement.alive:
                    self._note(statement)
                # Those of a replaced op too, which the new op may have taken over.
                self._unseen += [region.items[:] for region in statement.regions]
            if time.perf_counter() > deadline:
                return False
        self._plain_forms.clear()
        self.stale.update(self._handles(self._defined))
        self._defined.clear()
        # Most files hold no handle at all, and their calls need never be looked at.
        while self._waiting and self._has_handles:
            op = self._waiting.pop()
            self._replace(op, self._edges_of(op))
            if time.perf_counter() > deadline:
                return False
        release(self._waiting)
        return True

    def _is_handle(self, value: Value) -> bool:
        return declared_memory(value) is self.memory

    def _handles(self, values: Iterable[Value]) -> list[Value]:
        return [value for value in values if declared_memory(value) is self.memory]

    def _has_handle_type(self, type: str | None, form: Form) -> bool:
        return memory_of(type, form.registry) is self.memory

    def _may_link(self, form: Form) -> bool:
        """Whether the ops of a form may give handles, or pass them on."""
        if form.region_ends or form.references or form.successors:
            return True
        if any(self._has_handle_type(type, form) for type in form.result_types):
            return True
        definition = form.definition
        if definition.flow is not None:
            return not form.generic or self.memory in mentioned_memory(form)  # Its types may not be written.
        return None in form.result_types and bool(definition.interface(View) or definition.interface(Choice))

    def _matters(self, form: Form) -> bool:
        return self._may_link(form) or any(self._has_handle_type(each.type, form) for each in form.parameters)

    def _note(self, statement: Formed) -> None:
        if self.memory in mentioned_memory(statement.form):
            self._has_handles = True
            self._defined += statement.defined
        if isinstance(statement, Op):
            if self._may_link(statement.form):
                self._waiting.add(statement)
            # A dataflow graph's loop is closed by the user of a token, whose edge leads to this op.
            for token in statement.results[1:2]:
                self._waiting.update(user for user in token.users if _feeds_back(user))

    def _edges_of(self, op: Op) -> _OpEdges:
        called = [region for function in mentioned_functions(op) for region in function.regions[:1]]
        own = [value for region in op.regions for value in region.arguments if self._is_handle(value)]
        found = _OpEdges([], own, [*op.regions, *called])
        transfers = handle_transfers(op)
        if transfers is None:
            lost: list[Node] = [Actual(op, each) for body in called for each in body.arguments if self._is_handle(each)]
            for block in filter(None, (op.parent.label(successor.label) for successor in op.form.successors)):
                lost += self._handles(block.arguments)
            found.edges.extend((node, Edge(None, op)) for node in lost)
            return found
        is_call = bool(flow.callees(op))
        for sender, sources, targets in transfers:
            handles = self._written_handles(sender) if any(target.type is None for target in targets) else ()
            for number, target in enumerate(targets):
                source = sources[number] if number < len(sources) else None
                if self._is_handle(target) or (target.type is None and source in handles):
                    node = Actual(op, target) if is_call and not target.op else target
                    found.edges.append((node, Edge(source, op, is_call and sender is not op)))
        return found

    def _written_handles(self, op: Op) -> set[Value]:
        pairs = zip(op.operands, op.form.operand_types, strict=True)
        return {value for value, written in pairs if value and self._has_handle_type(written or value.type, op.form)}

    def _replace(self, op: Op, new: _OpEdges) -> None:
        old = self._by_op.pop(op, _NO_EDGES)
        if new.edges or new.arguments or new.bodies:
            self._by_op[op] = new
        for region in old.bodies:
            _discard(self._runners, region, op)
        for region in new.bodies:
            self._runners.setdefault(region, set()).add(op)
        if op.form.successors and op.alive:
            self._branches.setdefault(op.parent, set()).add(op)
        elif op.form.successors:
            _discard(self._branches, op.parent, op)
        if old.arguments != new.arguments:
            self.stale.update(old.arguments, new.arguments)
        if old.edges != new.edges:
            for node in {node for node, _ in old.edges}:
                self._unlink(node, op)
            for node, edge in new.edges:
                self.incoming.setdefault(node, []).append(edge)
                self.stale.add(node)
                if isinstance(node, Actual):
                    self.callers.setdefault(node.parameter, set()).add(op)
                    self.stale.add(node.parameter)

    def _unlink(self, node: Node, op: Op) -> None:
        self.stale.add(node)
        if edges := [edge for edge in self.incoming.pop(node) if edge.op is not op]:
            self.incoming[node] = edges
        if isinstance(node, Actual):
            self.stale.add(node.parameter)
            self.callers[node.parameter].remove(op)
            if not self.callers[node.parameter]:
                del self.callers[node.parameter]


def mentioned_functions(op: Op) -> list[Op]:
    """The functions that an op names, whether or not it is known to call them."""
    found = (symbols.resolve(reference, op) for reference in op.form.references)
    return [each for each in dict.fromkeys(found) if each and is_function(each)]


def _discard(index: dict[Region, set[Op]], region: Region, op: Op) -> None:
    if ops := index.get(region):
        ops.discard(op)
        if not ops:
            del index[region]


def _feeds_back(op: Op) -> bool:
    how = flow.flow_of(op)
    return how is not None and how.control is Control.FEED


def _places_regions(statement: Statement) -> bool:
    if not isinstance(statement, Op) or not statement.form.region_ends:
        return False
    return not is_function(statement) and written_device(statement.form) != UNPLACED
