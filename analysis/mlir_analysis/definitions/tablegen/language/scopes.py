"""Where names are looked up."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from .values import Value

if TYPE_CHECKING:
    from .modules import Module

NOT_FOUND = object()


class Lazy:
    """A variable that is evaluated when it is first used."""

    __slots__ = ("compute", "value")

    def __init__(self, compute: Callable[[], Value]) -> None:
        self.compute = compute
        self.value: Value = NOT_FOUND

    def get(self) -> Value:
        """The value."""
        if self.value is NOT_FOUND:
            self.value = self.compute()
        return self.value


class Scope:
    """The local variables at some place in a file. Global names are its module's."""

    __slots__ = ("module", "outer", "variables")

    def __init__(self, module: Module, variables: dict[str, Value], outer: Scope | None = None) -> None:
        self.module = module
        self.variables = variables
        self.outer = outer

    def inner(self, variables: dict[str, Value]) -> Scope:
        """A scope within this one."""
        return Scope(self.module, variables, self)

    def local(self, name: str) -> Value:
        """The value of a local name, or `NOT_FOUND`."""
        if name in self.variables:
            value = self.variables[name]
            return value.get() if isinstance(value, Lazy) else value
        return self.outer.local(name) if self.outer else NOT_FOUND
