"""Types and attributes as Python values, parsed when asked for and remembered by their text."""

import re
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias

from ..lexical import ANY_STRING, STRING, SYMBOL, group_end, unquote

if TYPE_CHECKING:
    from lark import Lark

_LONGEST_REMEMBERED = 2000


@dataclass(frozen=True, slots=True)
class Named:
    """A keyword, or a dialect's type or attribute: `f32`, `!tf_type.resource<...>`, `#foo.bar<...>`."""

    name: str
    body: str | None = None
    """The text between `<` and `>`."""

    @property
    def fields(self) -> Mapping[str, "Attribute"]:
        """The body read as `key = value` pairs; empty where it is not that."""
        parsed = parse_attribute(f"{{{self.body or ''}}}")
        return parsed if isinstance(parsed, dict) else {}

    def __str__(self) -> str:
        return self.name if self.body is None else f"{self.name}<{self.body}>"


@dataclass(frozen=True, slots=True)
class ShapedType:
    """A type with a shape and an element type, such as `tensor<?x4xf32>`."""

    kind: str
    """`tensor`, `memref` or `vector`."""
    shape: tuple[int | None, ...] | None
    """None for `*`, and None in it for `?` and for a scalable size."""
    element: "Type"


@dataclass(frozen=True, slots=True)
class FunctionType:
    """`(A, B) -> C`"""

    inputs: tuple["Type", ...]
    results: tuple["Type", ...]


@dataclass(frozen=True, slots=True)
class SymbolRef:
    """`@a` or `@a::@b`"""

    path: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Elements:
    """`dense<...> : type` and its kin. The body stays text until its integers are asked for."""

    kind: str
    body: str
    type: "Type"

    def integers(self, limit: int) -> list[int] | None:
        """The elements in row-major order, if they are integers and there are at most `limit`."""
        shaped = self.type
        if self.kind != "dense" or not isinstance(shaped, ShapedType) or shaped.shape is None:
            return None
        element = _INTEGER_TYPE.fullmatch(str(shaped.element))
        count = prod(limit + 1 if size is None else size for size in shaped.shape)
        if not element or count > limit or len(self.body) > 32 * (limit + 1):
            return None
        try:
            numbers = _decode(self.body.strip(), int(element[2] or 64), element[1] == "u") if count else []
        except (ValueError, KeyError, struct.error):
            return None
        return numbers * count if len(numbers) == 1 else numbers if len(numbers) == count else None


Type: TypeAlias = Named | ShapedType | FunctionType
Attribute: TypeAlias = (
    bool | int | float | str | Type | SymbolRef | Elements | Sequence["Attribute"] | Mapping[str, "Attribute"]
)

_INTEGER_TYPE = re.compile(r"([su]?)i(\d{1,4})|index")
_SIMPLE = re.compile(rf"{STRING}|(-?\d{{1,19}})(?: : i\d+)?|@([A-Za-z_][\w$.]*)", re.ASCII)
_BODY_START = re.compile(rf"{ANY_STRING}|(?:tensor|memref|vector)\s*<|[\w$.\-]*+(<)|\bloc(\()|\w++")

_GRAMMAR = rf"""
?start: attribute
?attribute: type
    | NAME ":" type -> typed
    | NUMBER (":" type)? -> number
    | STRING (":" type)? -> string
    | SYMBOL -> symbol
    | "[" (attribute ("," attribute)*)? "]" -> array
    | "{{" (entry ("," entry)* ","?)? "}}" -> dictionary
entry: (NAME | STRING) ("=" attribute)?
?type: simple | types "->" (types | simple) -> function
?simple: NAME -> named
    | SHAPED type ("," attribute)* ">" -> shaped
types: "(" (type ("," type)*)? ")"

SHAPED.2: /(tensor|memref|vector)\s*<\s*((\d+|\?|\*|\[\d+\])\s*x\s*)*/
NAME: /[!#]?[A-Za-z_][\w$.]*(<\d+>)?/
NUMBER: /[-+]?(0x[0-9A-Fa-f]+|\d+(\.\d*)?([eE][-+]?\d+)?)/
STRING: /{STRING}/
SYMBOL: /{SYMBOL}(::{SYMBOL})*/
%ignore /\s+/
"""


def _integer(text: str) -> int:
    return int(text, 16 if "x" in text else 10)


def _decode(body: str, width: int, unsigned: bool) -> list[int]:
    if body.startswith('"'):
        data, code = bytes.fromhex(body[3:-1]), {8: "b", 16: "h", 32: "i", 64: "q"}[width]
        return list(struct.unpack(f"<{len(data) * 8 // width}{code.upper() if unsigned else code}", data))
    words = re.findall(r"[^\s,\[\]]+", body)
    numbers = [int(word == "true") if word in ("true", "false") else _integer(word) for word in words]
    if unsigned or width <= 1:
        return numbers
    half = 1 << (width - 1)
    return [(number + half) % (2 * half) - half for number in numbers]


@cache
def _parser() -> "Lark":
    from lark import Lark  # Importing Lark takes longer than checking a small file.

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _cut_bodies(text: str) -> tuple[str, list[str]]:
    """Numbers each `name<...>` body, which is for its dialect to read and may be huge."""
    pieces, bodies, done, position = list[str](), list[str](), 0, 0
    while match := _BODY_START.search(text, position):
        position = match.end()
        if match.lastindex:
            end = group_end(text, position - 1)
            if end < 0:
                break
            pieces.append(f"{text[done : position - 1]}<{len(bodies)}>")
            bodies.append(text[position : end - 1])
            done = position = end
    return "".join([*pieces, text[done:]]), bodies


def _named(token: str, bodies: list[str]) -> Named:
    name, _, number = token.partition("<")
    return Named(name, bodies[int(number[:-1])] if number else None)


def _build(tree: Any, bodies: list[str]) -> Any:
    first, *rest = tree.children or [None]
    match tree.data:
        case "named":
            named = _named(first, bodies)
            if named.name == "array" and named.body is not None:
                return parse_attribute(f"[{named.body.partition(':')[2]}]")
            return {"true": True, "false": False}.get(first, named)
        case "typed":
            named = _named(first, bodies)
            return named if named.body is None else Elements(named.name, named.body, _build(rest[0], bodies))
        case "number":
            return _integer(first) if "x" in first or first.lstrip("+-").isdigit() else float(first)
        case "string":
            return unquote(str(first))
        case "symbol":
            return SymbolRef(tuple(unquote(part[1:]) for part in re.findall(SYMBOL, first)))
        case "shaped":
            kind, _, dimensions = first.partition("<")
            sizes = [size.strip() for size in dimensions.split("x")[:-1]]
            shape = None if "*" in sizes else tuple(int(size) if size.isdigit() else None for size in sizes)
            return ShapedType(kind.strip(), shape, _build(rest[0], bodies))
        case "entry":
            return unquote(str(first)), _build(rest[0], bodies) if rest else True
    children = [_build(child, bodies) for child in tree.children]
    if tree.data == "function":
        inputs, results = children
        return FunctionType(tuple(inputs), tuple(results) if isinstance(results, list) else (results,))
    return dict(children) if tree.data == "dictionary" else children


def _parse(text: str) -> Attribute | None:
    if simple := _SIMPLE.fullmatch(text):  # Most small files need no more, and so never import Lark.
        return int(simple[1]) if simple[1] else SymbolRef((simple[2],)) if simple[2] else unquote(text)
    from lark import LarkError

    short, bodies = _cut_bodies(text)
    try:
        return _build(_parser().parse(short), bodies)  # type: ignore[no-any-return]
    except (LarkError, ValueError, IndexError, RecursionError):
        return None


_parse_remembered = lru_cache(maxsize=8192)(_parse)


def parse_attribute(text: str) -> Attribute | None:
    """None where the text is not an attribute that we can read. The result is shared: do not change it."""
    return _parse_remembered(text) if len(text) <= _LONGEST_REMEMBERED else _parse(text)
