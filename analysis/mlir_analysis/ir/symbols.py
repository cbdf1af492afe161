"""Which op each `@name` stands for, and who mentions it."""

from collections.abc import Iterable, Iterator

from ..syntax.form import SymbolName
from .nodes import Op, Region, Statement, Token, position_of


def lookup(path: Iterable[str], user: Statement) -> Op | None:
    """The op that `@a::@b` names, as seen from a statement."""
    first, *nested = path
    region: Region | None = user.parent
    while region and first not in region.symbols:
        region = region.op.parent if region.op else None
    op = region.symbols[first][0] if region else None
    for name in nested:
        op = op and next((inner.symbols[name][0] for inner in op.regions if name in inner.symbols), None)
    return op


def resolve(reference: tuple[SymbolName, ...], user: Statement) -> Op | None:
    """`lookup`, for a reference as a form holds it."""
    return lookup([part.name for part in reference], user)


class Symbols:
    """Keeps `Region.symbols` up to date, and knows the users of each name."""

    def __init__(self) -> None:
        self._users: dict[str, set[Op]] = {}

    def mentioning(self, name: str) -> set[Op]:
        """The ops that write `@name`, whichever op they mean by it."""
        return self._users.get(name) or set()

    def uses(self, definition: Op) -> Iterator[tuple[Op, Token]]:
        """Each mention of a symbol, in the order of the text."""
        name = definition.form.symbol.name if definition.form.symbol else ""
        for user in sorted(self.mentioning(name), key=position_of):
            for reference in user.form.references:
                for depth, part in enumerate(reference):
                    if part.name == name and resolve(reference[: depth + 1], user) is definition:
                        yield user, Token(user, part.start, part.end)

    def add(self, op: Op) -> None:
        """Notes the symbol that an op defines, and those that it mentions."""
        if symbol := op.form.symbol:
            rivals = op.parent.symbols.setdefault(symbol.name, [])
            rivals.append(op)
            if len(rivals) > 1 and op.position < rivals[-2].position:
                rivals.sort(key=position_of)
        for name in _mentioned(op):
            self._users.setdefault(name, set()).add(op)

    def remove(self, op: Op) -> None:
        """Undoes `add`."""
        if symbol := op.form.symbol:
            rivals = op.parent.symbols[symbol.name]
            rivals.remove(op)
            if not rivals:
                del op.parent.symbols[symbol.name]
        for name in _mentioned(op):
            self._users[name].remove(op)
            if not self._users[name]:
                del self._users[name]


def _mentioned(op: Op) -> set[str]:
    return {part.name for reference in op.form.references for part in reference}
