"""Ops that name another op and mean the same, as `torch.operator "onnx.Add"` does."""

from collections.abc import Callable
from dataclasses import dataclass

from .form import Form


@dataclass(frozen=True)
class StandsFor:
    """The interface of such an op. Each of its forms gets the flow, shape rule, interfaces and traits of the other."""

    name: Callable[[Form], str | None]
    """Gives the other op's full name."""
