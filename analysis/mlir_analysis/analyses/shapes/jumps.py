"""Values that may come from further down: blocks' arguments, and the loops of a dataflow graph.

A frame that has any is swept again, each time with all that has come back so far, until nothing changes.
"""

from ...dialects import flow
from ...dialects.dialect import Control
from ...ir.nodes import Block, Op, Value
from .facts import NOTHING, Fact, declared, join_all
from .frames import Frame
from .plans import plan_of


class Jumps:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._arriving: dict[Value, list[Fact]] = {}
        self._assumed: dict[Block | Op, dict[Value, Fact]] = {}

    def leave(self, op: Op) -> None:
        """Notes what a branch, or the end of a graph's loop, passes on."""
        blocks = [block for each in op.form.successors if (block := op.parent.label(each.label))]
        if blocks and all(declared(value.type).is_closed for block in blocks for value in block.arguments):
            return
        for transfer in flow.transfers(op) or [flow.Transfer(op, (), block.arguments) for block in blocks]:
            gather(self._arriving, transfer, self._frame)

    def arrive(self, at: Block | Op) -> dict[Value, Fact]:
        """The facts of a block's arguments or a merge's result, from what was met so far."""
        self._assumed[at] = facts = self._joined(at)
        return facts

    def hold(self) -> bool:
        return all(facts == self._joined(at) for at, facts in self._assumed.items())

    def _joined(self, at: Block | Op) -> dict[Value, Fact]:
        frame = self._frame
        if isinstance(at, Block):
            arriving = {value: self._arriving[value] for value in at.arguments if value in self._arriving}
        else:
            sources = [source for transfer in flow.transfers(at) or () for source in transfer.sources]
            facts = [
                self._arriving.get(each, []) if each and _is_fed(each) else [frame.seen(each, at)] for each in sources
            ]
            arriving = {result: [fact for some in facts for fact in some] for result in at.results[:1]}
        return join_all(arriving, frame.depth, frame.depth)


def _is_fed(value: Value) -> bool:
    tokens = value.op.results[1:2] if value.op and not value.index else ()
    return any(plan_of(user).control is Control.FEED for token in tokens for user in token.users)


def gather(arriving: dict[Value, list[Fact]], transfer: flow.Transfer, frame: Frame) -> None:
    """Adds what a transfer brings to each of its targets, from the frame that its sources are in."""
    sources = transfer.sources
    for number, target in enumerate(transfer.targets):
        if not declared(target.type).is_closed:
            fact = frame.seen(sources[number], transfer.op) if number < len(sources) else NOTHING
            arriving.setdefault(target, []).append(fact)
