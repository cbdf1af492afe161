"""Values that may come from further down: blocks' arguments, and the loops of a dataflow graph.

An instance that has any is solved again, each time with all that has come back so far, until nothing changes.
"""

from ...definitions.control_flow import Control
from ...ir import flow
from ...ir.nodes import Label, Op, Value
from .facts import NOTHING, Fact, defined_type, join_all
from .instances import BodyInstance
from .semantics import semantics_of

Arrivals = dict[Value, list[Fact]]


class _JoinPoint:
    """Where paths meet: a block's arguments, or a merge's result."""

    def __init__(self, ahead: Arrivals, awaited: list[tuple[Value, Value]]) -> None:
        self.ahead = ahead
        """What comes from above."""
        self.awaited = awaited
        """Each of its values, with one under which facts come back to it."""
        self.all = {value: list(facts) for value, facts in ahead.items()}
        self.assumed: dict[Value, Fact] = {}


class Jumps:
    """What branches have passed to each block argument and merge, over the passes through one instance."""

    def __init__(self, instance: BodyInstance) -> None:
        self._instance = instance
        self._passed: Arrivals = {}
        self._points: dict[Label | Op, _JoinPoint] = {}
        self._restarted: set[object] = set()

    def leave(self, op: Op) -> None:
        """Notes what a branch, or the end of a graph's loop, passes on."""
        blocks = [block for each in op.form.successors if (block := op.parent.label(each.label))]
        if blocks and all(defined_type(value).is_closed for block in blocks for value in block.arguments):
            return
        for transfer in flow.transfers(op) or [flow.Transfer(op, (), block.arguments) for block in blocks]:
            gather(self._passed, transfer, self._instance)

    def arrive(self, at: Label | Op) -> dict[Value, Fact]:
        """The facts to assume, in this pass, for a block's arguments or a merge's result."""
        if isinstance(at, Label):
            ahead = {value: self._passed.pop(value) for value in at.arguments if value in self._passed}
            awaited = [(value, value) for value in at.arguments]
        else:
            sources = [source for transfer in flow.transfers(at) or () for source in transfer.sources]
            fed = [each for each in sources if each and _is_fed(each)]
            ahead = {
                to: [self._instance.seen(each, at) for each in sources if each not in fed] for to in at.results[:1]
            }
            awaited = [(to, each) for to in at.results[:1] for each in fed]
        # What came back to a loop is beside the point once the loop starts from something else.
        if not (point := self._points.get(at)) or point.ahead != ahead:
            if point and awaited and isinstance(at, Op):
                self._restarted.add(_loop_of(at))
            point = self._points[at] = _JoinPoint(ahead, awaited)
        point.assumed = self._joined(point)
        return point.assumed

    def end_round(self) -> bool:
        """Ends a pass. True if all that was assumed in it still holds."""
        stale = [at for at in self._points if isinstance(at, Op) and _loop_of(at) in self._restarted]
        for at in stale:
            del self._points[at]
        reached = set()
        for point in self._points.values():
            for value, source in point.awaited:
                if source in self._passed:
                    point.all.setdefault(value, []).extend(self._passed[source])
                    reached.add(point)
        self._passed, self._restarted = {}, set()
        return not stale and all(point.assumed == self._joined(point) for point in reached)

    def _joined(self, point: _JoinPoint) -> dict[Value, Fact]:
        return join_all(point.all, self._instance.depth, self._instance.depth)


def _loop_of(merge: Op) -> object:
    """The merges of one loop are switched by one condition."""
    users = (
        user for result in merge.results[:1] for user in result.users if semantics_of(user).control is Control.SWITCH
    )
    return next((user.operands[1] for user in users if len(user.operands) > 1), merge)


def _is_fed(value: Value) -> bool:
    tokens = value.op.results[1:2] if value.op and not value.index else ()
    return any(semantics_of(user).control is Control.FEED for token in tokens for user in token.users)


def gather(arriving: Arrivals, transfer: flow.Transfer, instance: BodyInstance) -> None:
    """Adds what a transfer brings to each of its targets, from the instance that its sources are in."""
    sources = transfer.sources
    for number, target in enumerate(transfer.targets):
        if not defined_type(target).is_closed:
            fact = instance.seen(sources[number], transfer.op) if number < len(sources) else NOTHING
            arriving.setdefault(target, []).append(fact)
