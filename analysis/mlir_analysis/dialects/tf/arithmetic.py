"""Lets the formulas of TensorFlow's ops on variables be written as Python arithmetic."""

from __future__ import annotations

from ...promotion.builder import Builder, Tensor
from ...promotion.tensor_types import TensorType


class Operand(Tensor):
    """A value. Python's arithmetic on it writes TensorFlow's."""

    def __init__(self, writer: Writer, value: Tensor) -> None:
        super().__init__(value.name, value.type)
        self._writer = writer

    def __add__(self, other: Operand) -> Operand:
        return self._elementwise("AddV2", other)

    def __sub__(self, other: Operand) -> Operand:
        return self._elementwise("Sub", other)

    def __mul__(self, other: Operand) -> Operand:
        return self._elementwise("Mul", other)

    def __truediv__(self, other: Operand) -> Operand:
        return self._elementwise("Div", other)

    def sqrt(self) -> Operand:
        """Its square root."""
        return self._writer.op("Sqrt", self.type, self)

    def _elementwise(self, name: str, other: Operand) -> Operand:
        """Each operand is a scalar, or has the variable's shape."""
        shapes = [each.type.shape for each in (self, other) if each.type.shape != ()] or [()]
        type = TensorType(shapes[0] if None not in shapes else None, self.type.element)
        return self._writer.op(name, type, self, other)


class Writer:
    """Writes TensorFlow's pure ops, by their names without the dialect, in place of one op."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._one: Operand | None = None

    def op(self, name: str, type: TensorType, *operands: Tensor, carried: tuple[str, ...] = ()) -> Operand:
        """`carried` names the attributes that it takes over from the op which it replaces."""
        attributes = self.builder.carried(*carried)
        return Operand(self, self.builder.op(f"tf.{name}", type, *operands, attributes=attributes))

    def cast(self, value: Tensor, type: TensorType) -> Operand:
        """The value with another type."""
        return Operand(self, self.builder.cast(value, type))

    def flag(self, name: str, default: bool = False) -> bool:
        """A boolean attribute of the op that is replaced."""
        value = self.builder.source.form.attribute(name)
        return default if value is None else value is True

    def constant(self, elements: str, type: TensorType) -> Operand:
        """Given what stands in its `dense<...>`."""
        name = self.builder.write("tf.Const", [], str(type), [f"value = dense<{elements}> : {type}"], "%cst")
        return Operand(self, Tensor(name, type))

    def integers(self, *numbers: int) -> Operand:
        """A constant vector."""
        return self.constant(str(list(numbers)), TensorType((str(len(numbers)),), "i32"))

    def integer(self, number: int) -> Operand:
        """A constant scalar."""
        return self.constant(str(number), TensorType((), "i32"))

    def one_minus(self, value: Operand) -> Operand:
        """All who ask share one constant."""
        if not self._one:
            one = "(1.0, 0.0)" if value.type.is_complex else "1.0"
            self._one = self.constant(one, TensorType((), value.type.element))
        return self._one - value
