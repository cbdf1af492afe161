"""The shape rule of `util.assume.int`."""

from ...analyses.shapes.clauses import written_values
from ...analyses.shapes.facts import Fact
from ...analyses.shapes.op_facts import OpFacts
from ...analyses.shapes.rules import layout
from ...attributes import DialectAttribute, fields_of


def assumed(op: OpFacts) -> list[Fact]:
    """Each result is its operand. One that has a single assumption, such as `<umin = 1, udiv = 4>`, must meet it."""
    listed = op.attribute("assumptions") if op.form.generic else written_values(op.form)
    found = list(op.facts)
    for number, assumptions in enumerate(listed[: len(found)] if isinstance(listed, tuple) else ()):
        match assumptions:
            case (DialectAttribute() as only,) | (DialectAttribute() as only):
                least, most, divisor = map(fields_of(only).get, ("umin", "umax", "udiv"))
                if isinstance(least, int) and least == most:
                    op.state_equal(op.scalar(number), least, "The value and what is assumed of it")
                    found[number] = layout.scalar(least)
                elif isinstance(divisor, int) and divisor > 1:
                    op.demand("==", op.scalar(number) % divisor, is_stated=True)
                if isinstance(least, int):
                    op.demand(">=", op.scalar(number) - least, is_stated=True)
    return found
