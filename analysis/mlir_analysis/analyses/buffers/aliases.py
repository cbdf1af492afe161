"""Which buffers each memref, pointer or descriptor may refer to."""

from collections.abc import Iterator

from ...definitions.control_flow import Control
from ...definitions.memory import LETS_ESCAPE, Memory
from ...definitions.traits import RETURN_LIKE
from ...ir import flow
from ...ir.chunk import Chunk
from ...ir.functions import is_function
from ...ir.memory import operand_effects, passed_handles, passes_on, view_of
from ...ir.nodes import Op, Value
from ..aliases.findings import order
from ..aliases.links import Actual, Node
from ..aliases.origins import Origins
from ..aliases.solver import ANY
from ..aliases.variables import UNKNOWN, Identity, Variable
from .origins import given_buffer, is_unshared, made_buffer


class Buffers(Origins):
    """The origins of each handle to a buffer."""

    def __init__(self, chunk: Chunk) -> None:
        super().__init__(chunk, Memory.BUFFER, given_buffer, made_buffer)
        self._is_followed = False

    def advance(self, deadline: float) -> bool:
        is_done = super().advance(deadline)
        self._solver.regrouped.clear()
        if not self._is_followed:
            self._solver.changed.clear()
        return is_done

    def follow(self) -> set[Node]:
        """A set that gets each node which is worked out anew, and starts with all. Its one reader empties it."""
        self._is_followed = True
        self._solver.changed.update(self._solver.facts)
        return self._solver.changed

    def relative_holders(self, term: Variable | Value) -> set[Value]:
        """The handles that have a term, and so not those that get it through an argument."""
        return self._solver.holders.get(term, set())

    def lost_sources(self, node: Node) -> list[Value]:
        """If a node's origins are unknown, the handles that flow into it, and can no longer be followed."""
        if self._solver.facts.get(node) != ANY:
            return []
        callers = self._links.callers.get(node, ()) if isinstance(node, Value) else ()
        nodes = [node, *(Actual(op, node) for op in callers if isinstance(node, Value))]
        return [edge.source for each in nodes for edge in self._links.incoming.get(each, ()) if edge.source]

    def viewed(self, value: Value) -> Value | None:
        """The handle that a value is a view or a copy of."""
        if not (op := value.op):
            return None
        if view_of(op.form):
            source = op.operands[0]
        elif (how := flow.flow_of(op)) and how.control is Control.FORWARD and value.index < len(op.operands):
            source = op.operands[value.index]
        else:
            return None
        return source if source and source in self.handles else None

    def views_down_to(self, value: Value) -> list[Value]:
        """The first handle of a chain of views, then each view up to this one."""
        chain = {value: None}
        while (source := self.viewed(value)) and source not in chain:
            chain[value := source] = None
        return [*reversed(chain)]

    def lookalikes(self, variable: Variable) -> list[Variable]:
        """A caller may pass one buffer for two arguments, or pass a global, unless their attributes rule it out."""
        if variable.identity is Identity.LOCAL or variable is UNKNOWN or _is_unshared(variable):
            return []
        outer = [each for each in self._solver.makers if each.identity is not Identity.LOCAL and each != variable]
        if not isinstance(parameter := variable.key, Value):
            return [each for each in outer if each.identity is Identity.ARGUMENT and not _is_unshared(each)]
        near = (each for each in outer if not isinstance(each.key, Value) or each.key.region is parameter.region)
        return [each for each in near if not _is_unshared(each)]

    def handles_of(self, value: Value) -> list[Value]:
        """Those that share an origin with a value and may overlap it, itself included, in the order of the text.

        For a value of unknown origin, the views of the handle that it is a view of. `sharers` has all that may meet it.
        """
        from .parts import are_disjoint, extent_of  # No warning needs it.

        if value not in self.handles:
            return []
        origins, own = self.origins(value), extent_of(value, self)
        found = self.with_views(self.views_down_to(value)[0]) if UNKNOWN in origins else self.holders(origins)
        return sorted((each for each in {value, *found} if not are_disjoint(own, extent_of(each, self))), key=order)

    def sharers(self, value: Value) -> set[Value]:
        """The handles beyond `handles_of` that nothing tells apart from a value: other arguments, and unknown ones."""
        origins = self.origins(value)
        if UNKNOWN in origins:
            others = [each for each in self._solver.makers if self._may_be_unknown(each)]
            return self.holders([UNKNOWN, *others]) - set(self.with_views(self.views_down_to(value)[0]))
        others = [other for each in origins for other in self.lookalikes(each)]
        if UNKNOWN in self._solver.holders and any(map(self._may_be_unknown, origins)):
            others.append(UNKNOWN)
        return self.holders(others) - self.holders(origins)

    def with_views(self, value: Value) -> Iterator[Value]:
        """A handle, its views, and theirs."""
        pending, seen = [value], {value}
        while pending:
            yield (each := pending.pop())
            views = {view for user in each.users for view in user.results if self.viewed(view) is each} - seen
            seen |= views
            pending += views

    def lets_escape(self, op: Op, number: int) -> bool:
        """Whether the buffer of an operand may afterwards be reached in a way that is not followed."""
        if not passes_on(op, number):
            return operand_effects(op.form)[number] is None or op.form.definition.has(LETS_ESCAPE)
        if passed_handles(op) is not None:
            return not any(each in self.handles for each in op.results)
        if op.form.definition.has(RETURN_LIKE):
            owner = op.parent.op
            return not owner or is_function(owner) or flow.transfers(owner) is None
        return flow.transfers(op) is None

    def _may_be_unknown(self, variable: Variable) -> bool:
        """Whether a handle of unknown origin may refer to a buffer. One that never escapes is known wherever it is."""
        if variable.identity is not Identity.LOCAL:
            return True
        for handle in self.holders([variable]):
            if any(self._solver.facts.get(each) == ANY for each in self._solver.dependents(handle)):
                return True
            if any(self.lets_escape(user, at) for user in handle.users for at in user.operand_numbers(handle)):
                return True
        return False


def _is_unshared(variable: Variable) -> bool:
    return isinstance(variable.key, Value) and is_unshared(variable.key)
