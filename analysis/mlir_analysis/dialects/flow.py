"""Which values reach which, through calls, branches and loops. No analysis lists such ops itself."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..ir import symbols
from ..ir.functions import body_of, exits
from ..ir.nodes import Op, Region, Value
from ..syntax.attributes import SymbolRef
from . import FLOW
from .dialect import Control, Flow


class Transfer(NamedTuple):
    """Each source may become the target of the same number. The two may differ in length in broken IR."""

    op: Op
    """The op whose operands the sources are."""
    sources: Sequence[Value | None]
    targets: Sequence[Value]


def flow_of(op: Op) -> Flow | None:
    return None if op.form.fault else FLOW.get(op.form.name)


def data_operands(op: Op) -> Sequence[Value | None]:
    """The operands, less the control tokens of an island that wraps the op."""
    return op.operands[: -op.form.controls] if op.form.controls else op.operands


def data_results(op: Op) -> Sequence[Value]:
    """The results, less an island's control token."""
    return op.results[:-1] if op.form.wrapper or op.form.syntax.wraps else op.results


def callees(op: Op) -> list[Op | None]:
    """The functions that an op runs, in order. None for a name that nothing defines."""
    flow, form = flow_of(op), op.form
    if not flow or not flow.callees:
        return []
    if (paths := form.cache.get(callees)) is None:
        paths = form.cache[callees] = list(_callee_paths(op, flow))
    return [symbols.lookup(path, op) if path else None for path in paths]


def _callee_paths(op: Op, flow: Flow) -> Iterator[tuple[str, ...]]:
    form = op.form
    if len(flow.callees) == len(form.references) == 1:
        yield tuple(part.name for part in form.references[0])
        return
    for name in flow.callees:
        attribute = form.attribute(name)
        for each in attribute if isinstance(attribute, list) else [attribute]:
            yield each.path if isinstance(each, SymbolRef) else ()


def bodies(op: Op) -> list[Region] | None:
    """The regions that an op runs: its own, or its callees'. None where one of them is not in the file."""
    flow = flow_of(op)
    if not flow or not flow.callees:
        return list(op.regions)
    found = [callee and body_of(callee) for callee in callees(op)]
    return None if None in found else [body for body in found if body]


def passed_operands(op: Op) -> Sequence[Value | None]:
    """The operands that go into the bodies."""
    flow, operands = flow_of(op), data_operands(op)
    if not flow or flow.first_operand is None:
        return ()
    if flow.control is Control.FOR:
        return operands[max(0, len(operands) - len(op.results)) :]
    return operands[flow.first_operand :]


def transfers(op: Op) -> list[Transfer] | None:
    """All that an op passes on, or its bodies pass back. None where that is not known."""
    if op.form.successors:
        return _jumps(op)
    flow, regions = flow_of(op), bodies(op)
    if not flow or regions is None:
        return None
    inputs, results = passed_operands(op), data_results(op)
    if flow.control is Control.FORWARD:
        return [Transfer(op, inputs, results)]
    if flow.control is Control.WHILE:
        return _while(op, *regions) if len(regions) == 2 else None
    found = []
    for region in regions:
        if flow.control is Control.FOR:
            carried = region.arguments[max(0, len(region.arguments) - len(results)) :]
            sources = [(op, inputs), *((last, last.operands) for last in exits(region))]
            found += [Transfer(*source, targets) for source in sources for targets in (carried, results)]
        else:
            found.append(Transfer(op, inputs, region.arguments))
            found += [Transfer(last, last.operands, results) for last in exits(region)]
    return found


def _while(op: Op, condition: Region, body: Region) -> list[Transfer]:
    sources = [(op, passed_operands(op)), *((last, last.operands) for last in exits(body))]
    found = [Transfer(*source, condition.arguments) for source in sources]
    # A condition either yields its verdict alone, or with it the values that go on.
    forwarded = [(last, last.operands[1:]) for last in exits(condition) if len(last.operands) > 1]
    targets = (body.arguments, data_results(op))
    return found + [Transfer(*source, each) for source in forwarded or sources for each in targets]


def _jumps(op: Op) -> list[Transfer] | None:
    """`cf.br` and its kin. The generic form does not say which operands go where, so they are counted off."""
    labels = {label.name: label for label in reversed(op.parent.labels)}
    successors = op.form.successors
    if any(successor.label not in labels for successor in successors):
        return None
    blocks = [labels[successor.label] for successor in successors]
    first = len(op.operands) - sum(len(block.arguments) for block in blocks)
    if any(successor.operands is None for successor in successors) and (first < 0 or not op.name.startswith("cf.")):
        return None
    found = []
    for successor, block in zip(successors, blocks, strict=True):
        numbers = range(first, first + len(block.arguments)) if successor.operands is None else successor.operands
        first += len(block.arguments)
        found.append(Transfer(op, op.operands[numbers.start : numbers.stop], block.arguments))
    return found
