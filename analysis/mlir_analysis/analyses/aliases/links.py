"""The edges along which handles pass, kept up to date through edits."""

import time
from typing import NamedTuple

from ...dialects.tf.devices import UNPLACED, written_device
from ...dialects.tf.resources import handle_transfers, mentions_resources
from ...dialects.tf.types import is_resource
from ...ir import flow, symbols
from ...ir.change import Change
from ...ir.chunk import Chunk
from ...ir.functions import exits, is_function
from ...ir.nodes import Formed, Op, Region, Statement, Value
from ...syntax.form import Form

_BATCH = 512
_LOOP_TOKEN = "!tf_executor.token"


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
    """The call, branch, loop or jump that it belongs to."""
    is_return: bool = False
    """The source lies in a function that the op runs."""


class _Site(NamedTuple):
    edges: list[tuple[Node, Edge]]
    arguments: list[Value]
    """The handles among the arguments of its own regions."""
    regions: list[Region]
    """Those whose labels and terminators the edges rest on."""


_NO_SITE = _Site([], [], [])


class Links:
    """The edges of one chunk, by the node that they lead to."""

    def __init__(self, chunk: Chunk) -> None:
        self.incoming: dict[Node, list[Edge]] = {}
        self.callers: dict[Value, set[Op]] = {}
        """The ops that pass each parameter."""
        self.dirty: set[Node] = set()
        """Nodes that came, went or got other edges. The solver takes them out."""
        self._chunk = chunk
        self._unseen: list[list[Statement]] = [chunk.body.items[:]]
        self._waiting: set[Op] = set()
        self._has_handles = False
        self._sites: dict[Op, _Site] = {}
        self._watchers: dict[Region, set[Op]] = {}
        self._outlines: dict[Region, list[object]] = {}

    def update(self, change: Change) -> None:
        """Notes the ops whose edges an edit may have changed."""
        for statement in change.removed:
            if isinstance(statement, Op):
                self._waiting.discard(statement)
                self._replace(statement, _NO_SITE)
            if isinstance(statement, Formed) and mentions_resources(statement.form):
                self.dirty.update(value for value in statement.defined if value.alive or is_resource(value.type))
        self.dirty.update(value for value in change.dead if is_resource(value.type))
        for statement in change.added:
            if isinstance(statement, Formed) and _matters(statement.form):
                self._note(statement)
        if self._has_handles and any(map(_places_regions, (*change.removed, *change.added))):
            # A new header may have taken over old regions, whose handles are now on another device.
            added = set(change.added)
            regions = (region for each in change.added if isinstance(each, Op) for region in each.regions)
            self._unseen += [[each for each in region.items if each not in added] for region in regions]
        mentions = [op for name in change.symbols for op in self._chunk.symbols.mentioning(name)]
        self._waiting.update(op for op in (*change.rebound, *mentions) if _is_site(op.form))
        for region in self._outlines.keys() & {each.parent for each in (*change.removed, *change.added)}:
            if self._outlines[region] != (outline := _outline(region)):
                self._outlines[region] = outline
                self._waiting |= self._watchers[region]
        for op in change.rebound:
            if op in self._outlines.get(op.parent, ()):
                self._waiting |= self._watchers[op.parent]

    def advance(self, deadline: float) -> bool:
        """Works until the deadline. True once every edge is up to date."""
        while self._unseen:
            items = self._unseen[-1]
            batch, items[-_BATCH:] = items[-_BATCH:], []
            if not items:
                self._unseen.pop()
            for statement in batch:
                if isinstance(statement, Formed) and statement.form.cache.get(_matters, True):
                    if statement.alive and _matters(statement.form):
                        self._note(statement)
                    # Those of a replaced op too, which the new op may have taken over.
                    self._unseen += [region.items[:] for region in statement.regions]
            if time.perf_counter() > deadline:
                return False
        # Most files hold no handle at all, and their calls need never be looked at.
        while self._waiting and self._has_handles:
            op = self._waiting.pop()
            self._replace(op, _site_of(op))
            if time.perf_counter() > deadline:
                return False
        return True

    def _note(self, statement: Formed) -> None:
        if mentions_resources(statement.form):
            self._has_handles = True
            self.dirty.update(value for value in statement.defined if is_resource(value.type))
        if isinstance(statement, Op):
            if _is_site(statement.form):
                self._waiting.add(statement)
            for token in statement.results[1:2]:
                if token.type == _LOOP_TOKEN:  # Its user's edge leads to this op.
                    self._waiting.update(user for user in token.users if _is_site(user.form))

    def _replace(self, op: Op, new: _Site) -> None:
        old = self._sites.pop(op, _NO_SITE)
        if new is not _NO_SITE:
            self._sites[op] = new
        for region in new.regions:
            self._watchers.setdefault(region, set()).add(op)
            if region not in self._outlines:
                self._outlines[region] = _outline(region)
        for region in set(old.regions).difference(new.regions):
            self._watchers[region].remove(op)
            if not self._watchers[region]:
                del self._watchers[region], self._outlines[region]
        if old.arguments != new.arguments:
            self.dirty.update(old.arguments, new.arguments)
        if old.edges != new.edges:
            for node in {node for node, _ in old.edges}:
                self._unlink(node, op)
            for node, edge in new.edges:
                self.incoming.setdefault(node, []).append(edge)
                self.dirty.add(node)
                if isinstance(node, Actual):
                    self.callers.setdefault(node.parameter, set()).add(op)
                    self.dirty.add(node.parameter)

    def _unlink(self, node: Node, op: Op) -> None:
        self.dirty.add(node)
        if edges := [edge for edge in self.incoming.pop(node) if edge.op is not op]:
            self.incoming[node] = edges
        if isinstance(node, Actual):
            self.dirty.add(node.parameter)
            self.callers[node.parameter].remove(op)
            if not self.callers[node.parameter]:
                del self.callers[node.parameter]


def _places_regions(statement: Statement) -> bool:
    if not isinstance(statement, Op) or not statement.form.region_ends:
        return False
    return not is_function(statement) and written_device(statement.form) != UNPLACED


def mentioned_functions(op: Op) -> list[Op]:
    """The functions that an op names, whether or not it is known to call them."""
    found = (symbols.resolve(reference, op) for reference in op.form.references)
    return [each for each in dict.fromkeys(found) if each and is_function(each)]


def _is_site(form: Form) -> bool:
    if form.region_ends or form.references or form.successors:
        return True
    passes_on = form.definition.flow is not None and not form.generic  # Its types may not be written.
    return (
        passes_on
        or any(map(is_resource, form.result_types))
        or (form.definition.flow is not None and mentions_resources(form))
    )


def _matters(form: Form) -> bool:
    found: bool | None = form.cache.get(_matters)
    if found is None:
        found = form.cache[_matters] = _is_site(form) or any(is_resource(each.type) for each in form.parameters)
    return found


def _outline(region: Region) -> list[object]:
    """All that edges rest on in a region, and no edit to another of its ops changes."""
    first = region.items[0] if region.items else None
    return [isinstance(first, Op) or first, *region.labels, *exits(region)]


def _site_of(op: Op) -> _Site:
    called = [region for function in mentioned_functions(op) for region in function.regions[:1]]
    own = [value for region in op.regions for value in region.arguments if is_resource(value.type)]
    site = _Site([], own, [*op.regions, *called, *[op.parent] * bool(op.form.successors)])
    transfers = handle_transfers(op)
    if transfers is None:
        lost: list[Node] = [Actual(op, each) for body in called for each in body.arguments if is_resource(each.type)]
        for block in filter(None, (op.parent.label(successor.label) for successor in op.form.successors)):
            lost += [each for each in block.arguments if is_resource(each.type)]
        site.edges.extend((node, Edge(None, op)) for node in lost)
        return site
    is_call = bool(flow.callees(op))
    for sender, sources, targets in transfers:
        handles = _written_handles(sender) if any(target.type is None for target in targets) else ()
        for number, target in enumerate(targets):
            source = sources[number] if number < len(sources) else None
            if is_resource(target.type) or (target.type is None and source in handles):
                node = Actual(op, target) if is_call and not target.op else target
                site.edges.append((node, Edge(source, op, is_call and sender is not op)))
    return site


def _written_handles(op: Op) -> set[Value]:
    pairs = zip(op.operands, op.form.operand_types, strict=True)
    return {value for value, written in pairs if value and is_resource(written or value.type)}
