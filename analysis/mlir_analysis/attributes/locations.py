"""Source locations: what stands in `loc(...)`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from ..lexical import ANGLE, ANY_STRING, unquote

if TYPE_CHECKING:
    from lark import Lark


@dataclass(frozen=True, slots=True)
class FileLocation:
    """`"model.py":1:2`"""

    file: str
    line: int
    """From 1, as written; 0 where it is not known."""
    column: int


@dataclass(frozen=True, slots=True)
class NameLocation:
    """`"name"`, or `"name"(child)`."""

    name: str
    child: "Location | None"


@dataclass(frozen=True, slots=True)
class CallSite:
    """`callsite(callee at caller)`"""

    callee: "Location | None"
    caller: "Location | None"


@dataclass(frozen=True, slots=True)
class Fused:
    """`fused[a, b]`"""

    parts: tuple["Location | None", ...]


@dataclass(frozen=True, slots=True)
class LocationAlias:
    """`#loc1`, which the chunk defines elsewhere."""

    name: str


Location: TypeAlias = FileLocation | NameLocation | CallSite | Fused | LocationAlias
"""None stands for `unknown`."""

# The grammar sees a location's outline, with each string, number and alias cut down to one
# character. A dump has thousands of locations but only a few outlines.
_ATOM = re.compile(rf"({ANY_STRING}|#[\w$.\-]++|\d++|{ANGLE})")
_GRAMMAR = r"""
?start: "loc" "(" location ")"
?location: "unknown" -> unknown
    | "#" METADATA? -> alias
    | "\"" ("(" location ")")? -> name
    | "\"" ":" NUMBER (":" NUMBER ("to" NUMBER? ":" NUMBER)?)? -> file
    | "callsite" "(" location "at" location ")" -> callsite
    | "fused" METADATA? "[" (location ("," location)*)? "]" -> fused
NUMBER: "0"
METADATA: "<"
%ignore /\s+/
"""


# Most files have only these, and are spared the time that Lark takes to start.
_PLAIN: dict[str, Callable[..., Location | None]] = {
    "": lambda: None,
    "loc(unknown)": lambda: None,
    "loc(#)": LocationAlias,
    'loc(")': lambda name: NameLocation(unquote(name), None),
    'loc(":0:0)': lambda file, line, column: FileLocation(unquote(file), int(line), int(column)),
}


@cache
def _parser() -> "Lark":
    from lark import Lark  # Importing Lark takes longer than checking a small file.

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


@lru_cache(maxsize=1024)
def _parse_outline(outline: str) -> Any:
    from lark import LarkError

    try:
        return _parser().parse(outline)
    except LarkError:
        return None


def _build(tree: Any, atoms: Iterator[str]) -> Location | None:
    children = tree.children
    match tree.data:
        case "alias":
            name, *_ = (next(atoms) for _ in range(1 + len(children)))
            return LocationAlias(name)
        case "name":
            return NameLocation(unquote(next(atoms)), _build(children[0], atoms) if children else None)
        case "file":
            file = unquote(next(atoms))
            line, column, *_ = [int(next(atoms)) for _ in children] + [0]
            return FileLocation(file, line, column)
        case "callsite":
            return CallSite(_build(children[0], atoms), _build(children[1], atoms))
        case "fused":
            if children and isinstance(children[0], str):
                next(atoms)
                children = children[1:]
            return Fused(tuple(_build(child, atoms) for child in children))
    return None


def parse_location(text: str) -> Location | None:
    """Reads `loc(...)`. None for an unknown location, and for text that is not one."""
    parts = _ATOM.split(text)
    atoms = parts[1::2]
    parts[1::2] = ["0" if atom[0].isdigit() else atom[0] for atom in atoms]
    outline = "".join(parts)
    try:
        if outline in _PLAIN:
            return _PLAIN[outline](*atoms)
        return _build(tree, iter(atoms)) if (tree := _parse_outline(outline)) else None
    except (StopIteration, RuntimeError, ValueError, TypeError):
        return None
