"""Torch passes everything as an operand: axes, flags, strings, lists and `None`. These read them for a rule."""

from ...analyses.shapes.expressions import Dim
from ...analyses.shapes.facts import Fact, Shape
from ...analyses.shapes.op_facts import OpFacts, UnknownError, counted, require


def is_none(op: OpFacts, operand: int) -> bool:
    """Whether an optional operand is `None`, or is one that this overload lacks."""
    return operand >= len(op.facts) or op.form.operand_types[operand] == "!torch.none"


def optional(op: OpFacts, operand: int) -> Dim | None:
    """An `int?`. One whose type leaves open whether it is `None` ends the rule."""
    if is_none(op, operand):
        return None
    require(op[operand].shape == ())
    return op.scalar(operand)


def flag(op: OpFacts, operand: int) -> bool:
    """A `bool`, which must be a constant. False if it is left out."""
    return not is_none(op, operand) and bool(op.constant(operand))


def string(op: OpFacts, operand: int) -> str:
    """A `str`, which must be a constant."""
    if not isinstance(literal := op[operand].literal, str):
        raise UnknownError
    return literal


def per_axis(op: OpFacts, operand: int, count: int, default: Shape = ()) -> Shape:
    """A list of strides or the like, in which one entry may stand for all, and none for the default."""
    given = op.contents(operand) or default
    return given * count if len(given) == 1 else tuple(counted(given, count))


def members(op: OpFacts, operand: int) -> list[Fact]:
    """What a list or a tuple holds, none of which may be `None`."""
    found = [part for part in op[operand].parts if part is not None]
    require(0 < len(found) == len(op[operand].parts))
    return found


def aten(names: str) -> str:
    """The names of some ops, with `aten.` before each."""
    return " ".join(f"aten.{name}" for name in names.split())
