"""tensor, memref, bufferization and linalg."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from ....lexical import flatten
from .. import affine, attributes
from ..expressions import UNKNOWN, Dim, product
from ..facts import NOTHING, Fact, Shape
from ..op_facts import OpFacts, Rule, UnknownError, counted, integer, item, ranked, require
from ..rules import elementwise, layout, slicing
from ..rules.elementwise import like
from .scalars import dimension, rank

_DYNAMIC = -(1 << 63)
_MATMULS = {
    "matmul": "mk kn mn",
    "batch_matmul": "bmk bkn bmn",
    "matvec": "mk k m",
    "vecmat": "k kn n",
    "dot": "k k ",
}


def _operand_at(op: OpFacts, offset: int) -> int:
    """The number of the first operand that is written at or after an offset."""
    slot = bisect_left(op.form.name_offsets, offset)
    require(slot in op.form.operand_slots)
    return op.form.operand_slots.index(slot)


def _lists(op: OpFacts, *names: str) -> list[list[Dim]]:
    """An op's last lists of mixed constants and operands. `names` are their attributes in the generic form."""
    form = op.form
    if form.generic:
        static = [op.numbers(name) for name in names]
        count = sum(each == _DYNAMIC for numbers in static for each in numbers)
        require(count <= len(op.facts))
        operands = op.scalars(len(op.facts) - count)
        return [[operands.pop(0) if each == _DYNAMIC else each for each in numbers] for numbers in static]
    found = []
    groups = list(re.finditer(r"\[_*\]", flatten(form.mask)))  # Each `[...]` at the top level.
    for group in counted(groups[-len(names) :], len(names)):
        words = re.compile(r"[^\s,\[\]]+").finditer(form.text, *group.span())
        found.append(
            [op.scalar(_operand_at(op, word.start())) if word[0] == "%" else integer(word[0]) for word in words]
        )
    return found


def _allocated(op: OpFacts, first: int = 0) -> Fact:
    """Each `?` of the result takes the next operand."""
    return Fact(_with_sizes(ranked(op.result.fact), op.scalars(first)))


def _with_sizes(written: Shape, sizes: Sequence[Dim]) -> Shape:
    require(written.count(UNKNOWN) <= len(sizes))
    rest = iter(sizes)
    return tuple(next(rest) if dim is UNKNOWN else dim for dim in written)


def _alloc_tensor(op: OpFacts) -> Fact:
    return Fact(op[0].shape) if op.facts and op[0].shape else _allocated(op)


def _extract_slice(op: OpFacts) -> Fact:
    """The result may leave out dimensions whose size is written as 1."""
    offsets, sizes, strides = _lists(op, "static_offsets", "static_sizes", "static_strides")
    written = ranked(op.result.fact)
    contents = slicing.window(op[0], offsets, sizes, strides).contents
    if len(written) == len(sizes):
        return Fact(tuple(sizes), contents)
    # An operand's `?` stays, whatever its value is known to be.
    [_, bare, _] = _lists(
        OpFacts(op.form, [NOTHING] * len(op.facts), op.results), "static_offsets", "static_sizes", "static_strides"
    )
    open_sizes = [size for size, static in zip(sizes, bare, strict=True) if static is UNKNOWN]
    return Fact(_with_sizes(written, open_sizes), contents)


def _groups(op: OpFacts) -> list[list[int]]:
    """The axes that go together, written as `[[0, 1], [2]]`."""
    listed = op.text("reassociation") or op.search(r"\[\s*(?:\[[\d\s,]*\][\s,]*)*\]")[0]
    return [attributes.integers(group) or [] for group in re.findall(r"\[[^\[\]]+\]", listed)]


def _collapse(op: OpFacts) -> Fact:
    return Fact(tuple(product(op.dim(0, axis) for axis in group) for group in _groups(op)), op[0].contents)


def _expand(op: OpFacts) -> Fact:
    """Before 2024 there was no `output_shape`, and a group had at most one `?`."""
    if "output_shape" in op.form.text:
        return Fact(tuple(_lists(op, "static_output_shape")[0]), op[0].contents)
    written = ranked(op.result.fact)
    pieces = [
        layout.reshape_inferring(Fact((size,)), [item(written, axis) for axis in group])
        for size, group in zip(op.shape(0, len(_groups(op))), _groups(op), strict=True)
    ]
    return Fact(tuple(dim for piece in pieces for dim in ranked(piece)) or written, op[0].contents)


def _transpose(op: OpFacts) -> Fact:
    """The permutation is written as `(i, j) -> (j, i)`."""
    names, results = (
        each.replace(",", " ").split() for each in op.search(r"\(([\w\s,]*)\)\s*->\s*\(([\w\s,]*)\)").groups()
    )
    require(set(results) <= set(names))
    return layout.transpose(op[0], [names.index(name) for name in results])


def _gather(op: OpFacts) -> Fact:
    axes = (
        op.numbers("gather_dims") if op.form.generic else attributes.integers(op.search(r"gather_dims\s*\((.*?)\)")[1])
    )
    batch, source = op.shape(1)[:-1], op.shape(0)
    keeps = len(ranked(op.result.fact)) == len(batch) + len(source)
    return Fact(
        (*batch, *(1 if n in (axes or ()) else dim for n, dim in enumerate(source) if keeps or n not in (axes or ())))
    )


def _subscripts(op: OpFacts) -> Sequence[Sequence[str]]:
    """For each operand, the loop that runs along each of its axes."""
    if "indexing_maps" not in op.form.text:
        return _MATMULS.get(op.form.name.partition(".")[2], "").split(" ")
    maps = re.finditer(affine.MAP, op.text("indexing_maps") or "")
    return [list(_loops(map)) for map in maps]


def _loops(map: re.Match[str]) -> Iterator[str]:
    names = affine.parameters(map)
    for result in map[3].split(",") if map[3].strip() else ():
        yield str(names.index(result.strip())) if result.strip() in names else ""


def _structured(op: OpFacts) -> list[Fact]:
    """Each result has the shape of its output operand. Axes along one loop have one size."""
    if not op.form.generic and not re.search(r"\bouts\b", op.form.mask):
        raise UnknownError
    shapes = [fact.shape for fact in op.facts]
    subscripts, sizes = _subscripts(op), dict[str, Dim]()
    if [len(shape or ()) for shape in shapes] == [len(each) for each in subscripts]:
        for shape, loops in zip(shapes, subscripts, strict=True):
            for dim, loop in zip(shape or (), loops, strict=True):
                sizes[loop] = op.same((sizes.get(loop, UNKNOWN), dim), "Dimensions along one loop") if loop else UNKNOWN
        shapes = [
            shape and tuple(sizes[loop] if loop else dim for dim, loop in zip(shape, loops, strict=True))
            for shape, loops in zip(shapes, subscripts, strict=True)
        ]
    outputs = [
        shape for shape, type in zip(shapes, op.form.operand_types, strict=False) if "memref" not in (type or "")[:6]
    ]
    return [Fact(shape) for shape in outputs[len(outputs) - len(op.results) :]]


def _pad(op: OpFacts) -> Fact:
    low, high = _lists(op, "static_low", "static_high")
    return layout.pad(op[0], low, high)


def _destination(op: OpFacts) -> Fact:
    require(op.form.generic or " into " in op.form.mask)
    return Fact(op[1 if op.form.generic else _operand_at(op, op.form.mask.index(" into "))].shape)


_VIEWS: dict[str, Rule] = {
    "dim": dimension,
    "rank": rank,
    "cast memory_space_cast assume_alignment": elementwise.forward,
    "reshape": lambda op: layout.reshape(op[0], op.contents(1)),
    "extract_slice subview": _extract_slice,
    "collapse_shape": _collapse,
    "expand_shape": _expand,
}

RULES: dict[str, dict[str, Rule]] = {
    "tensor": {
        **_VIEWS,
        "empty generate": _allocated,
        "splat": lambda op: layout.filled(ranked(_allocated(op, 1)), op.scalar(0)),
        "from_elements": lambda op: Fact(op.result.fact.shape, tuple(op.scalars())),
        "extract": lambda op: slicing.element(op[0], op.scalars(1)),
        "insert": lambda op: slicing.replace_element(op[1], op.scalars(2), op.scalar(0)),
        "insert_slice scatter": like(1),
        "bitcast": like(),
        "concat": lambda op: layout.concatenate(op, op.facts, integer(op.search(r"\bdim\s*[(=]\s*(\d+)")[1])),
        "pad": _pad,
        "gather": _gather,
        "pack unpack": _destination,
    },
    "memref": {
        **_VIEWS,
        "alloc alloca": _allocated,
        "realloc": lambda op: _allocated(op, 1),
        "view": lambda op: _allocated(op, 2),
        "reinterpret_cast": lambda op: Fact(tuple(_lists(op, "static_sizes", "static_strides")[0])),
        "transpose": _transpose,
        "distinct_objects": elementwise.alike,
        "extract_strided_metadata": lambda op: [NOTHING, NOTHING, *map(layout.scalar, op.shape(0))],
    },
    "bufferization": {
        "alloc_tensor": _alloc_tensor,
        "to_tensor to_buffer to_memref clone materialize_in_destination": like(),
    },
    "linalg": {"*": _structured, "pack unpack": _destination, "index init_tensor yield": lambda op: NOTHING},
}
