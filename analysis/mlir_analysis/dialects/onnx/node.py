"""Reads an ONNX node, as ONNX-MLIR writes it or as Torch-MLIR does, which puts `torch.onnx.` before attributes' names.

Later opsets turned many attributes into operands, such as `axes` and `pads`. A node shows which way it has them, so one
rule serves every opset.
"""

from collections.abc import Sequence

from ...analyses.shapes.facts import Shape
from ...analyses.shapes.op_facts import OpFacts, known
from ...syntax.form import Form


def key(form: Form, name: str) -> str:
    """The name under which an attribute is written."""
    return f"torch.onnx.{name}" if form.definition.stands_for else name


def has(op: OpFacts, name: str) -> bool:
    """Whether the node has an attribute."""
    return op.has(key(op.form, name))


def number(op: OpFacts, name: str, default: int | None = None) -> int:
    """An attribute that is one integer."""
    return op.number(key(op.form, name), default)


def numbers(op: OpFacts, name: str, default: Sequence[int] | None = None) -> Sequence[int]:
    """An attribute that lists integers."""
    return op.numbers(key(op.form, name), default)


def word(op: OpFacts, name: str, default: str = "") -> str:
    """An attribute that is a string."""
    return op.word(key(op.form, name), default)


def is_given(op: OpFacts, operand: int) -> bool:
    """Whether an optional operand is there."""
    return operand < len(op.facts) and op.form.operand_types[operand] not in ("none", "!torch.none")


def listed(op: OpFacts, operand: int, name: str) -> Shape | None:
    """The integers of an operand, or of the attribute that it was in earlier opsets. None if there is neither."""
    if is_given(op, operand):
        return op.contents(operand)
    return tuple(numbers(op, name)) if has(op, name) else None


def axes(op: OpFacts, operand: int) -> list[int] | None:
    """As `listed`, for `axes`, which must be constants."""
    found = listed(op, operand, "axes")
    return None if found is None else [known(axis) for axis in found]
