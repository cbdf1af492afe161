"""Which definition each use of a variable stands for, as one run of FileCheck has it."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from .calls import FileCheckCall
from .directives import Directive

Line = TypeVar("Line")


class Occurrence(NamedTuple, Generic[Line]):
    """One of the variables in a directive."""

    line: Line
    number: int
    """Which of the directive's variables."""


def bindings(
    directives: Iterable[tuple[Line, Directive]], call: FileCheckCall
) -> Iterator[tuple[str, Occurrence[Line], Occurrence[Line] | None]]:
    """Each use's name, the use and its definition. That is None where no directive defines it."""
    prefixes, is_scoped = set(call.prefixes), call.has_flag("enable-var-scope")
    defined: dict[str, Occurrence[Line]] = {}
    # A `CHECK-NOT` is tried once the next match has said where its stretch of the input ends.
    waiting: list[tuple[str, Occurrence[Line]]] = []
    for line, directive in directives:
        if directive.prefix not in prefixes:
            continue
        for number, (name, _, definition) in enumerate(directive.variables):
            if definition:
                defined[name] = Occurrence(line, number)
            elif directive.kind == "NOT" and name not in defined:
                waiting.append((name, Occurrence(line, number)))
            else:
                yield name, Occurrence(line, number), defined.get(name)
        if waiting and directive.kind not in ("NOT", "DAG"):
            yield from ((name, use, defined.get(name)) for name, use in waiting)
            waiting = []
        if is_scoped and directive.kind == "LABEL":
            defined = {name: at for name, at in defined.items() if name.startswith("$")}
    yield from ((name, use, defined.get(name)) for name, use in waiting)
