"""Which value each `%name` stands for in each region."""

from collections.abc import Iterator

from ..definitions.traits import ISOLATED_FROM_ABOVE
from .nodes import Op, Region, Value


def key_of(name: str) -> str:
    """`%a#0` is `%a`."""
    return name.removesuffix("#0")


def enclosing_scopes(region: Region) -> Iterator[Region]:
    """A region and those around it, as far as values can be seen."""
    yield region
    while (op := region.op) and not op.form.definition.is_isolated:
        region = op.parent
        yield region


def lookup(name: str, region: Region) -> Value | None:
    """The value that a name means in a region."""
    while (value := region.scope.get(name)) is None:
        op = region.op
        if op is None or op.form.definition.is_isolated:
            return None
        region = op.parent
    return value


def is_bound_before(name: str, op: Op) -> bool:
    """Whether an op can see a value of this name that is defined above it."""
    values = (region.scope.get(name) for region in enclosing_scopes(op.parent))
    return any(value and value.precedes(op) for value in values)


def shares_names(op: Op | None) -> bool:
    """Whether an op's regions surely may not reuse a name from outside. An unknown op may be isolated."""
    if op is None or not op.form.is_known:
        return False
    definition = op.form.definition
    return not (definition.is_isolated or (definition.is_read_by_format and definition.has(ISOLATED_FROM_ABOVE)))


def shadowed(value: Value) -> Value | None:
    """The earlier value, in an outer region, whose name this one may not take."""
    region = value.region
    while (op := region.op) and shares_names(op):
        region = op.parent
        if (outer := region.scope.get(value.name)) and outer.precedes(op):
            return outer
    return None


class Scopes:
    """Keeps `Region.scope` up to date. Of several values with one name, the first in the text wins."""

    def __init__(self) -> None:
        self._rivals: dict[tuple[Region, str], list[Value]] = {}
        self._contested: set[tuple[Region, str]] = set()
        self._nested: dict[str, set[Value]] = {}

    def define(self, value: Value) -> None:
        """Puts a value in its region's scope. A clash waits for `settle`."""
        first = value.region.scope.setdefault(value.name, value)
        if first is not value:
            key = value.region, value.name
            self._rivals.setdefault(key, [first]).append(value)
            self._contested.add(key)

    def undefine(self, value: Value) -> bool:
        """Returns whether the value had its name to itself."""
        if nested := self._nested.get(value.name):
            nested.discard(value)
            if not nested:
                del self._nested[value.name]
        key = value.region, value.name
        if key in self._rivals:
            self._contested.add(key)
            return False
        del value.region.scope[value.name]
        return True

    def settle(self) -> list[Value]:
        """Picks the winner for each name that was fought over. Returns all that took part."""
        involved: list[Value] = []
        if not self._contested:
            return involved
        for key in self._contested:
            region, name = key
            rivals = self._rivals.pop(key)
            involved += rivals
            rivals = sorted((value for value in rivals if value.alive), key=lambda value: value.span)
            if rivals:
                region.scope[name] = rivals[0]
            else:
                del region.scope[name]
            if len(rivals) > 1:
                self._rivals[key] = rivals
        self._contested.clear()
        return involved

    def add_nested(self, value: Value) -> None:
        """Notes a value that a definition in an outer region could clash with."""
        self._nested.setdefault(value.name, set()).add(value)

    def nested(self, name: str) -> set[Value]:
        """The values of this name that `add_nested` noted."""
        return self._nested.get(name) or set()
