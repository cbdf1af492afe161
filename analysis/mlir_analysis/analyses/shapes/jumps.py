"""What reaches the arguments of blocks, gathered while a frame is swept."""

from ...dialects import flow
from ...ir.nodes import Block, Op, Region, Value
from .facts import NOTHING, Fact, declared, join_all
from .frames import Frame


class Jumps:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._labels: dict[Region, dict[str, Block]] = {}
        self._arriving: dict[Block, dict[Value, list[Fact]]] = {}
        self._assumed: dict[Block, dict[Value, Fact]] = {}

    def leave(self, op: Op) -> None:
        if (labels := self._labels.get(op.parent)) is None:
            labels = self._labels[op.parent] = {
                label.name: label
                for label in op.parent.labels
                if not all(declared(argument.type).is_closed for argument in label.arguments)
            }
        if not (blocks := [labels[each.label] for each in op.form.successors if each.label in labels]):
            return
        for transfer in flow.transfers(op) or [flow.Transfer(op, (), block.arguments) for block in blocks]:
            if transfer.targets and isinstance(block := transfer.targets[0].owner, Block):
                gather(self._arriving.setdefault(block, {}), transfer, self._frame)

    def arrive(self, block: Block) -> dict[Value, Fact]:
        """The facts of a block's arguments, from the jumps that were met so far."""
        self._assumed[block] = facts = self._joined(block)
        return facts

    def hold(self) -> bool:
        """Whether each block's facts are still right, now that the jumps back to it are known."""
        return all(facts == self._joined(block) for block, facts in self._assumed.items())

    def _joined(self, block: Block) -> dict[Value, Fact]:
        return join_all(self._arriving.get(block, {}), self._frame.depth, self._frame.depth)


def gather(arriving: dict[Value, list[Fact]], transfer: flow.Transfer, frame: Frame) -> None:
    """Adds what a transfer brings to each of its targets, from the frame that its sources are in."""
    sources = transfer.sources
    for number, target in enumerate(transfer.targets):
        if not declared(target.type).is_closed:
            fact = frame.seen(sources[number], transfer.op) if number < len(sources) else NOTHING
            arriving.setdefault(target, []).append(fact)
