"""The shape rule of a load from one of a dispatch's tensors."""

from ...analyses.shapes.clauses import Clauses
from ...analyses.shapes.facts import Fact
from ...analyses.shapes.op_facts import OpFacts
from ...analyses.shapes.rules import sizes
from ...analyses.shapes.sized_types import size_lists

LOAD_CLAUSES = Clauses(static_offsets="offsets", static_sizes="sizes", static_strides="strides")


def load(op: OpFacts) -> Fact:
    """A slice. The custom form writes the source's own sizes after the slice's."""
    own_sizes = {number for each in size_lists(op.form) for number in each.operands}
    kept = [fact for number, fact in enumerate(op.facts) if number not in own_sizes]
    return sizes.extract_slice(OpFacts(op.form, kept, op.results))
