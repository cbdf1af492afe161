"""What moving or removing ops needs to know of their values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..analyses.references import namesakes
from ..ir.chunk import Chunk
from ..ir.nodes import Formed, Op, Statement, Value
from ..ir.types import type_of
from ..rewrites.value_names import name_edit
from ..syntax.buffer import TextEdit


def with_nested(op: Op) -> Iterator[Statement]:
    """An op, then every statement in its regions."""
    yield op
    for region in op.regions:
        yield from region.walk()


def inputs_of(op: Op) -> Iterator[Value]:
    """The values from outside an op that it or its regions use, in the order of the text. Some may repeat."""
    form = op.form
    # A wrapper's own operands only order its op among others.
    yield from filter(None, op.operands[: len(op.operands) - form.controls])
    if op.regions:
        inside = list(with_nested(op))[1:]
        regions = {statement.parent for statement in inside}
        for user in inside:
            if isinstance(user, Op):
                yield from (value for value in user.operands if value and value.region not in regions)


def written_type(value: Value, chunk: Chunk) -> str | None:
    """A value's type, with the aliases that its definition or its users write. None where it is not known."""
    type = type_of(value)
    if type is None or not chunk.aliases.expansions:
        return type
    used = {name for statement in (value.owner, *value.users[:1]) for name, _ in statement.form.alias_uses}
    expansions = [(chunk.aliases.expansions.get(name, ""), name) for name in used]
    for expansion, name in sorted(expansions, key=lambda pair: (-len(pair[0]), pair[1])):
        if type == expansion and name.startswith("!"):
            return name
        # A short one such as `4` or `f32` may be a part of something else.
        if expansion.endswith(">") and name.startswith("#") and expansion in type:
            type = re.sub(rf"(?<=[\s,<]){re.escape(expansion)}", name, type)
    return type


def result_list(types: Sequence[str]) -> str:
    """What follows the `->` of a function type."""
    is_bare = len(types) == 1 and not types[0].startswith("(") and not types[0].endswith("}")
    return types[0] if is_bare else f"({', '.join(types)})"


def return_text(terminator: str, names: Sequence[str], types: Sequence[str]) -> str:
    """A terminator such as `return %a, %b : i32, f32`."""
    return f"{terminator} {', '.join(names)} : {', '.join(types)}" if names else terminator


def rename_uses(user: Op, names: dict[Value, str], chunk: Chunk) -> Iterator[TextEdit]:
    """Edits that give an op's operands their new names."""
    for number, value in enumerate(user.operands):
        if value in names:
            old = user.names[user.form.operand_slots[number]]
            if names[value] != old:
                yield name_edit(user.use(number).span.start, old, names[value], chunk)


def group_names(first: Value, new: str) -> dict[Value, str]:
    """The names of all results of `%old:2`, once that is `%new:2`."""
    return {each: f"{new}#{each.member}" if each.member else new for each in namesakes(first)}


class FreshNames:
    """Gives out value names that some statements do not define, and none of them twice."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        formed = (each for each in statements if isinstance(each, Formed))
        self._defined = Counter(value.name for each in formed for value in each.defined)
        self._taken = set(self._defined)
        self._next: dict[str, int] = {}

    def is_shared(self, name: str) -> bool:
        """Whether the statements define a name more than once, as regions side by side may."""
        return self._defined[name] > 1

    def numbered(self, stem: str) -> str:
        """The first free one of `%arg0`, `%arg1` and so on, for the stem `%arg`."""
        number = self._next.get(stem, 0)
        while f"{stem}{number}" in self._taken:
            number += 1
        self._next[stem] = number + 1
        self._taken.add(f"{stem}{number}")
        return f"{stem}{number}"

    def argument(self, value: Value) -> str:
        """A name for a value that becomes an argument: its own where that says something, else `%argN`."""
        name = value.name
        if name in self._taken or "#" in name or name.removeprefix("%").removeprefix("arg").isdigit():
            return self.numbered("%arg")
        self._taken.add(name)
        return name
