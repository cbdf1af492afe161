"""Writes the pure ops that stand in for one op on a variable."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..dialects.tf.resources import TYPE_CASTS
from ..ir.nodes import Op
from .tensor_types import TensorType

# They say where an op runs, so its replacements must have them too.
_PLACEMENT = ("device", "_tpu_replicate", "_replication_info", "_xla_compile_device_type", "_xla_outside_compilation")


class NewOp(NamedTuple):
    """An op that is to be written."""

    result: str
    """Empty if it has none."""
    text: str
    """From the op's name on."""


class Tensor:
    """A value. Python's arithmetic on it writes TensorFlow's."""

    __slots__ = ("builder", "name", "type")

    def __init__(self, builder: Builder, name: str, type: TensorType) -> None:
        self.builder, self.name, self.type = builder, name, type

    def __add__(self, other: Tensor) -> Tensor:
        return self.builder.elementwise("AddV2", self, other)

    def __sub__(self, other: Tensor) -> Tensor:
        return self.builder.elementwise("Sub", self, other)

    def __mul__(self, other: Tensor) -> Tensor:
        return self.builder.elementwise("Mul", self, other)

    def __truediv__(self, other: Tensor) -> Tensor:
        return self.builder.elementwise("Div", self, other)

    def sqrt(self) -> Tensor:
        return self.builder.op("Sqrt", self.type, self)


class Builder:
    """Gathers the new ops that take the place of one op, or stand beside it."""

    def __init__(self, op: Op, fresh: Callable[[str], str]) -> None:
        """`fresh` names a new value, given the name that suits it best, if any."""
        self.source = op
        self.ops: list[NewOp] = []
        self._fresh = fresh
        self._one: Tensor | None = None

    def flag(self, name: str, default: bool = False) -> bool:
        text = self.source.form.attribute_text(name)
        return default if text is None else text == "true"

    def carried(self, *names: str) -> list[str]:
        """Those of the op's own attributes, as they are written."""
        texts = ((name, self.source.form.attribute_text(name)) for name in names)
        return [f"{name} = {text}" for name, text in texts if text and text != '""']

    def write(self, name: str, operands: list[tuple[str, str]], result: str, attributes: list[str]) -> str:
        """Adds an op, given its operands' names and types and its result's type. Returns the result's name.

        An op's name without a dialect is TensorFlow's.
        """
        form = self.source.form
        if (placement := form.cache.get(_PLACEMENT)) is None:
            placement = form.cache[_PLACEMENT] = self.carried(*_PLACEMENT)
        dictionary = f" {{{', '.join(sorted(attributes + placement))}}}" if attributes or placement else ""
        names, types = (", ".join(each[part] for each in operands) for part in (0, 1))
        text = f'"{name if "." in name else "tf." + name}"({names}){dictionary} : ({types}) -> {result or "()"}'
        self.ops.append(NewOp(self._fresh("%cst" if name == "Const" else "") if result else "", text))
        return self.ops[-1].result

    def op(self, name: str, type: TensorType, *operands: Tensor, attributes: list[str] | None = None) -> Tensor:
        pairs = [(each.name, str(each.type)) for each in operands]
        return Tensor(self, self.write(name, pairs, str(type), attributes or []), type)

    def elementwise(self, name: str, left: Tensor, right: Tensor) -> Tensor:
        """Each operand is a scalar, or has the variable's shape."""
        shapes = [each.type.shape for each in (left, right) if each.type.shape != ()] or [()]
        return self.op(name, TensorType(shapes[0] if None not in shapes else None, left.type.element), left, right)

    def cast(self, value: Tensor, type: TensorType) -> Tensor:
        """The value with another type, by way of the source op's own dialect."""
        name, attributes = TYPE_CASTS.get(self.source.name.partition(".")[0], TYPE_CASTS["tf"])
        return value if value.type == type else self.op(name, type, value, attributes=attributes)

    def constant(self, elements: str, type: TensorType) -> Tensor:
        return self.op("Const", type, attributes=[f"value = dense<{elements}> : {type}"])

    def integers(self, *numbers: int) -> Tensor:
        return self.constant(str(list(numbers)), TensorType((str(len(numbers)),), "i32"))

    def integer(self, number: int) -> Tensor:
        return self.constant(str(number), TensorType((), "i32"))

    def one_minus(self, value: Tensor) -> Tensor:
        if not self._one:
            element = value.type.element
            one = "(1.0, 0.0)" if element.startswith("complex") else "1.0"
            self._one = self.constant(one, TensorType((), element))
        return self._one - value
