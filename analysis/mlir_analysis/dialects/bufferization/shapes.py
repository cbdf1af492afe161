"""The shape rule that only the bufferization dialect has."""

from ...analyses.shapes.facts import Fact
from ...analyses.shapes.op_facts import OpFacts
from ...analyses.shapes.rules import sizes


def alloc_tensor(op: OpFacts) -> Fact:
    """It is given either a tensor to copy, or its sizes."""
    return Fact(op[0].shape) if op.facts and op[0].shape else sizes.allocated(op)
