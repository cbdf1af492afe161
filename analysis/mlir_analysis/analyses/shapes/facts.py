"""What is known of one value, what its type says, and how two such things combine."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from math import prod
from typing import NamedTuple, TypeAlias

from ...ir.nodes import Value
from .arithmetic import at_least, select, unequal
from .expressions import UNKNOWN, Dim, Expr, Function, Sum, bounds, product, symbol, terms

MAX_ELEMENTS = 32
"""The contents of larger tensors are not followed."""
MAX_RANK = 64
_SMALL_SIZE = 128

Shape: TypeAlias = tuple[Dim, ...]


class Fact(NamedTuple):
    """What is known of one value."""

    shape: Shape | None
    """None where the rank is unknown."""
    contents: Shape | None = None
    """In row-major order."""
    parts: tuple["Fact | None", ...] = ()
    """What a tuple or a tensor list holds. None stands for no tensor at all, and so agrees with any."""


NOTHING = Fact(None)


class TypeFacts(NamedTuple):
    """What a type says."""

    fact: Fact
    is_shaped: bool
    element: str
    bits: int
    """The width of the elements if they can carry sizes or truth values, else 0."""
    is_closed: bool
    """No op can add to what the type says."""


# `tensor<4x?xf32>`, as its kind, its sizes and its element
_SHAPED = re.compile(r"(tensor|memref|vector)\s*<\s*((?:(?:\d{1,19}|[?*]|\[\d+\])\s*x\s*|)*+)([^,]*)")
# `!torch.vtensor<[4,?],f32>`
_TORCH = re.compile(r"!torch\.v?tensor(?:<\s*(?:\[([\d?,\s]*)\]|\*)\s*,\s*(\w+))?")
# `index`, `ui8`, `bf16`, `f8E5M2`
_SCALAR = re.compile(r"index|[su]?i\d+|b?f\d\w*|tf32|complex<.*>|!shape\.size|!torch\.int")
# Narrow and unsigned integers are left out: programs count on their wrapping round.
_BITS = {"i1": 1, "i32": 32, "si32": 32, "i64": 64, "si64": 64, "index": 64, "!shape.size": 64, "!torch.int": 64}


@lru_cache(maxsize=8192)
def declared(type: str | None) -> TypeFacts:
    """What a type, given as text, says of its values."""
    if type is None:
        return TypeFacts(NOTHING, False, "", 0, False)
    if type == "!shape.shape":
        return TypeFacts(Fact((UNKNOWN,)), False, "index", 64, False)
    shape: Shape | None
    if match := _SHAPED.match(type):
        element = match[3].strip()
        element = element[:-1].rstrip() if match.end() == len(type) else element
        shape = None if "*" in match[2] else _sizes(match[2].split("x")[:-1])
        bits = _BITS.get(element, 0) if match[1] == "tensor" else 0
    elif match := _TORCH.match(type):
        element, bits = match[2] or "", 0
        shape = None if match[1] is None else _sizes(match[1].replace(",", " ").split())
    else:
        element, shape, bits = type, () if _SCALAR.fullmatch(type) else None, _BITS.get(type, 0)
    is_open = bool(match) and (shape is None or UNKNOWN in shape)
    has_parts = ".variant" in element or element.startswith("tuple")
    is_closed = not (is_open or has_parts or (bits and element_count(shape) is not None))
    return TypeFacts(Fact(shape), bool(match), element, bits, is_closed)


def _sizes(words: list[str]) -> Shape:
    return tuple(int(word) if len(word) < 24 and word.strip().isdecimal() else UNKNOWN for word in words)


def element_count(shape: Sequence[Dim] | None) -> int | None:
    """How many elements a shape has. None unless it is small enough for its contents to be followed."""
    sizes = [size for size in shape or () if isinstance(size, int) and 0 <= size <= MAX_ELEMENTS]
    return count if shape is not None and len(sizes) == len(shape) and (count := prod(sizes)) <= MAX_ELEMENTS else None


def conform(fact: Fact, type: TypeFacts) -> Fact:
    """A fact about a value of this type. Where they disagree, the type wins."""
    if type.is_closed:
        return type.fact
    shape, written = fact.shape, type.fact.shape
    if shape is None or (written is not None and len(shape) != len(written)):
        shape = written
    elif shape != written:
        pairs = zip(shape, written or (UNKNOWN,) * len(shape), strict=True)
        shape = tuple(
            [dim if size is UNKNOWN and (isinstance(dim, Expr) or 0 <= dim < 1 << 63) else size for dim, size in pairs]
        )
    if not type.element:
        return Fact(shape, fact.contents, fact.parts)
    if not type.bits or (count := element_count(shape)) is None:
        return Fact(shape, None, fact.parts)
    contents = fact.contents if fact.contents is not None and len(fact.contents) == count else (UNKNOWN,) * count
    if type.bits == 1:  # An unknown truth value gets no symbol: to choose by it is to lose the size anyway.
        return Fact(
            shape, contents if all(each in (0, 1) or isinstance(each, Sum | Function) for each in contents) else None
        )
    limit = 1 << type.bits - 1
    return Fact(shape, tuple([each if _fits(each, limit) else UNKNOWN for each in contents]))


def _fits(element: Dim, limit: int) -> bool:
    """False for a number that wraps round, and for an expression that does so even for small sizes, as hashes do."""
    if isinstance(element, int):
        return -limit <= element < limit
    if not isinstance(element, Sum):
        return True
    return all(abs(count) * (_SMALL_SIZE if factors else 1) <= limit for factors, count in terms(element).items())


def is_open(fact: Fact) -> bool:
    """Whether a fact has an `UNKNOWN` in it, which still needs a symbol."""
    return UNKNOWN in (fact.shape or ()) or UNKNOWN in (fact.contents or ())


def with_symbols(fact: Fact, value: Value, depth: int) -> Fact:
    """What is unknown becomes a symbol of the value's own."""
    shape, contents, parts = fact
    if shape and UNKNOWN in shape:
        shape = tuple([symbol(value, axis, depth) if dim is UNKNOWN else dim for axis, dim in enumerate(shape)])
    if contents and UNKNOWN in contents:
        contents = tuple([symbol(value, n, depth, True) if dim is UNKNOWN else dim for n, dim in enumerate(contents)])
    return Fact(shape, contents, parts)


def own_fact(value: Value, depth: int) -> Fact:
    """What a value's type alone says."""
    type = declared(value.type)
    return type.fact if type.is_closed else with_symbols(conform(NOTHING, type), value, depth)


def join(facts: Sequence[Fact], depth: int) -> Fact:
    """What holds whichever of them is so, without the symbols of instances deeper than `depth`."""
    first = facts[0] if facts else NOTHING
    if facts.count(first) == len(facts) and not first.parts:
        dims = (*(first.shape or ()), *(first.contents or ()))
        if all(isinstance(dim, int) or dim.depth <= depth for dim in dims):
            return first

    def agreed(rows: list[Shape | None]) -> Shape | None:
        known = [row for row in rows if row is not None]
        if len(known) < len(rows) or len(set(map(len, known))) != 1:
            return None
        return tuple(
            dim if others.count(dim) == len(others) and (isinstance(dim, int) or dim.depth <= depth) else UNKNOWN
            for dim, *others in zip(*known, strict=True)
        )

    parts: list[Fact | None] = []
    if len({len(fact.parts) for fact in facts}) == 1:
        for column in zip(*(fact.parts for fact in facts), strict=True):
            present = [part for part in column if part is not None]
            parts.append(join(present, depth) if present else None)
    return Fact(agreed([fact.shape for fact in facts]), agreed([fact.contents for fact in facts]), tuple(parts))


def truth(condition: Fact) -> Dim:
    """A condition as 1 or 0. As TensorFlow has it, one that is not a scalar is true unless it is empty."""
    if condition.shape is None:
        return UNKNOWN
    if condition.shape:
        return at_least(product(condition.shape), 1)
    if not condition.contents:
        return UNKNOWN
    [element] = condition.contents
    low, high = bounds(element)
    return element if 0 <= low <= high <= 1 else unequal(element, 0)


def choose(condition: Dim, then: Fact, otherwise: Fact) -> list[Fact]:
    """What a branch on a known condition may give: one fact, unless the two differ in more than sizes."""
    if isinstance(condition, int):
        return [then if condition else otherwise]
    if then.parts or then.shape is None or otherwise.shape is None or len(then.shape) != len(otherwise.shape):
        return [then, otherwise]
    chosen = partial(select, condition)
    contents = then.contents and otherwise.contents and tuple(map(chosen, then.contents, otherwise.contents))
    return [Fact(tuple(map(chosen, then.shape, otherwise.shape)), contents if then.shape == otherwise.shape else None)]


def join_all(arriving: dict[Value, list[Fact]], keep: int, depth: int) -> dict[Value, Fact]:
    """Joins what arrives at each value. Dimensions that are equal in every case share a new symbol at `depth`."""
    shared: dict[Shape, Dim] = {}
    joined = {}
    for value, facts in arriving.items():
        if (type := declared(value.type)).is_closed:
            joined[value] = type.fact
            continue
        bare = conform(join(facts, keep), type)
        if not is_open(bare):
            joined[value] = bare
            continue
        fact = with_symbols(bare, value, depth)
        shapes = [each.shape for each in facts if each.shape and len(each.shape) == len(bare.shape or ())]
        if bare.shape and fact.shape and UNKNOWN in bare.shape and len(shapes) == len(facts) > 0:
            columns = zip(bare.shape, fact.shape, zip(*shapes, strict=True), strict=True)
            shape = (
                shared.setdefault(at, new) if old is UNKNOWN and old not in at else new for old, new, at in columns
            )
            fact = fact._replace(shape=tuple(shape))
        joined[value] = fact
    return joined
