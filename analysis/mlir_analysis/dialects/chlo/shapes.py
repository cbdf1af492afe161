"""How CHLO broadcasts."""

from ...analyses.shapes.facts import Fact
from ...analyses.shapes.op_facts import OpFacts, Rule, counted
from ...analyses.shapes.rules.elementwise import broadcast_shapes


def placed(rule: Rule) -> Rule:
    """A rule that broadcasts as NumPy does, unless `broadcast_dimensions` places the operand of lower rank."""

    def placing(op: OpFacts) -> Fact | list[Fact]:
        if not op.has("broadcast_dimensions") or len(op.shape(0)) == len(op.shape(1)):
            return rule(op)
        lower, higher = sorted([op.shape(0), op.shape(1)], key=len)
        sizes = dict(zip(counted(op.numbers("broadcast_dimensions"), len(lower)), lower, strict=True))
        return Fact(broadcast_shapes([tuple(sizes.get(axis, 1) for axis in range(len(higher))), higher]))

    return placing
