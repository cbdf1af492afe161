"""The devices that a function's callers run it on. A handle with a partial device takes the rest from them."""

from collections.abc import Container, Iterable

from ...ir.chunk import Chunk
from ...ir.functions import enclosing_function, function_of, is_public
from ...ir.nodes import Op, Value
from .devices import UNPLACED, Device, device_of
from .variables import Variable


class Placements:
    """Where variables end up, over all the ways in which their functions are called. It holds until the next edit."""

    def __init__(self, chunk: Chunk, root: Op | None = None, reached: Container[Op | None] = ()) -> None:
        """With a `root`, only one run of that function counts, which calls those that are `reached`."""
        self._chunk, self._root, self._reached = chunk, root, reached
        self._inherited: dict[Op | None, set[Device]] = {}

    def of(self, variable: Variable, makers: Iterable[Value]) -> set[Device]:
        """The devices that some handles to a variable may be made on."""
        functions = {function_of(each) for each in makers}
        return {variable.device.within(outer) for function in functions for outer in self._callers_devices(function)}

    def _callers_devices(self, start: Op | None) -> set[Device]:
        if start in self._inherited:
            return self._inherited[start]
        found = self._inherited[start] = set()
        pending, seen = [(start, UNPLACED)], {(start, UNPLACED)}
        for function, device in pending:
            users = [user for user, _ in self._chunk.symbols.uses(function)] if function else []
            if function is self._root or not (self._root or (function and users and not is_public(function))):
                found.add(device)
            for user in users:
                caller = enclosing_function(user)
                state = caller, device.within(device_of(user))
                if state not in seen and (not self._root or caller in self._reached):
                    seen.add(state)
                    pending.append(state)
        return found


def is_one_device(devices: set[Device]) -> bool:
    """Whether all the runs that `Placements.of` speaks of are on the same device."""
    return len(devices) <= 1 and not any(each.varies for each in devices)
