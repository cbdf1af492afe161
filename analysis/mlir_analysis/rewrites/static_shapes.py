"""Writes proven static dimensions into tensor types, where the module is sure to verify afterwards.

Values whose types must stay alike, and the places where those types are written, form a class. A class changes
as one, to what is proved of all its members, or not at all.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..analyses.shapes import Shapes
from ..analyses.shapes.expressions import UNKNOWN
from ..analyses.shapes.facts import Fact, Shape, defined_type, join, type_facts
from ..analyses.shapes.semantics import semantics_of
from ..analyses.verification import chunk_errors
from ..ir import flow
from ..ir.chunk import Chunk
from ..ir.cursor import text_of
from ..ir.diagnostic import Diagnostic, Located, Severity
from ..ir.functions import body_of, exits, is_function
from ..ir.nodes import Formed, Op, Token, Value
from ..ir.types import type_of
from ..lexical import flatten
from ..syntax.buffer import TextEdit
from ..syntax.form import Form
from ..syntax.forms import read_form
from ..syntax.per_form import per_form
from ..syntax.type_clause import type_list
from .rewrite import Rewrite

# Their verifiers ask only that shapes be compatible.
_LENIENT = re.compile(
    r"tf\.\w+|(?:stablehlo|mhlo|chlo)\.(?!\w*(?:tuple|custom_call|set_dimension_size|constant_like))\w+"
    r"|tensor\.(?:cast|dim|rank|extract)|shape\.(?:shape_of|dim|broadcast|get_extent|num_elements|rank)"
)
# Theirs ask that all shapes be equal.
_UNIFORM = re.compile(r"(?:arith|math)\.\w+")
# Where sizes begin, in a form's mask: after `tensor<`
_TENSOR = re.compile(r"\btensor<(?=_)")
# Sizes of which one at least is open: `4x?x` or `*x`
_OPEN = re.compile(r"(?:\d+x|)*+[?*]x(?:[\d?]+x|)*+")
# `tensor<07x`, which `_spelling` writes for open shape number 7
_MARK = re.compile(r"tensor<0(\d+)x")
_FIXED = "fixed"
"""In the class of all that must stay as it is."""


class _Spelling(NamedTuple):
    """Where a form writes open shapes, and which of those places each value's type comes from."""

    places: list[tuple[int, int]]
    operands: list[int | None]
    results: list[int | None]
    parameters: dict[int, int | None]
    returns: list[int | None]


def can_refine(value: Value, shapes: Shapes) -> bool:
    """Whether more is proved than the type says. Cheap: what the value is tied to may yet forbid the change."""
    op, written = value.op, defined_type(value).fact.shape
    if not op or not _is_plain_tensor(value) or not (_LENIENT.fullmatch(op.name) or semantics_of(op).control):
        return False
    return _static(shapes.fact(value).shape) not in (None, written)


def write_static_shapes(chunk: Chunk, at: Located) -> Rewrite:
    """The edits for a whole chunk, or a refusal. One that has no place of its own points `at`."""
    shapes = chunk.solved(Shapes)
    mismatches = [each for each in shapes.diagnostics(1)[0] if each.severity is Severity.WARNING]
    if problems := chunk_errors(chunk) or mismatches:
        return Rewrite(refusals=[min(problems, key=lambda each: each.span)])
    classes = _Classes(chunk, shapes)
    edits = list(classes.edits())
    if not edits:
        message = "No type can change: each is tied to an entry argument, or to an op that may need it as it is"
        return Rewrite(refusals=[Diagnostic("shape-refused", Severity.WARNING, message, at)])
    return Rewrite(edits)


class _Classes:
    """The classes of values and written types that must stay alike, as a union-find."""

    def __init__(self, chunk: Chunk, shapes: Shapes) -> None:
        self._chunk, self._shapes = chunk, shapes
        self._parents: dict[Hashable, Hashable] = {}
        self._places: list[Token] = []
        self._passing: set[Op] = set()
        statements = [each for each in chunk.body.walk() if isinstance(each, Formed)]
        for statement in statements:
            self._spell(statement)
            if isinstance(statement, Op):
                self._constrain(statement)
        for op in statements:
            if isinstance(op, Op) and op not in self._passing and not _is_tolerant(op):
                self._tie(
                    [_FIXED, *op.operands, *op.results, *(each for inner in op.regions for each in inner.arguments)]
                )

    def edits(self) -> Iterator[TextEdit]:
        """For each class, the edits that write what is proved of all its members."""
        facts: dict[Hashable, list[Fact]] = {}
        for value in [each for each in self._parents if isinstance(each, Value)]:
            shape = _static(self._shapes.fact(value).shape) if _is_plain_tensor(value) else None
            facts.setdefault(self._find(value), []).append(Fact(shape))
        proved = {root: join(some, 0).shape for root, some in facts.items()} | {self._find(_FIXED): None}
        places = [
            (token, self._find(token), text_of(token.statement)[token.start : token.end]) for token in self._places
        ]
        for _, root, old in places:
            if old != "*x" and old.count("x") != len(proved.get(root) or ()):
                proved[root] = None
        for token, root, old in places:
            if (shape := proved.get(root)) is not None:
                written = ["?"] * len(shape) if old == "*x" else old.split("x")[:-1]
                new = "".join(f"{size if dim is UNKNOWN else dim}x" for dim, size in zip(shape, written, strict=True))
                if new != old:
                    yield TextEdit(token.span, new)

    def _spell(self, statement: Formed) -> None:
        """Ties each value to the places where this statement writes its type."""
        spelling = _spelling(statement.form)
        tokens = [Token(statement, *place) for place in spelling.places]
        self._places += tokens
        pairs: list[tuple[Value | None, int | None]] = []
        if isinstance(statement, Op):
            pairs += zip(statement.operands, spelling.operands, strict=False)
            pairs += zip(statement.results, spelling.results, strict=False)
            for last in exits(body) if is_function(statement) and (body := body_of(statement)) else ():
                self._passing.add(last)
                pairs += zip(last.operands, [*spelling.returns, *[None] * len(last.operands)], strict=False)
        pairs += [(value, spelling.parameters.get(value.slot)) for value in statement.defined if not value.op]
        for value, place in pairs:
            if place is not None:
                self._tie([value, tokens[place]])
            elif value and (value.type or value.owner is not statement) and not _is_static(value):
                self._tie([value, _FIXED])  # It is written through an alias, or not at all.
        if len({place for _, place in pairs} - {None}) < len(tokens):
            self._tie([_FIXED, *(value for value, _ in pairs)])

    def _constrain(self, op: Op) -> None:
        if is_function(op):
            self._passing.add(op)
            body = body_of(op)
            view = self._shapes.views.by_body.get(body) if body else None
            if body and (not view or not view.callers or op.form.generic):
                self._tie([_FIXED, *body.arguments])
            if body and any(not flow.callees(user) for user, _ in self._chunk.symbols.uses(op)):
                self._tie([_FIXED, *(each for last in exits(body) for each in last.operands)])
        elif _UNIFORM.fullmatch(op.name) and not op.regions:
            self._passing.add(op)
            self._tie(each for each in [*op.operands, *op.results] if each and defined_type(each).is_shaped)
        elif flow.flow_of(op) or op.form.successors:
            transfers = flow.transfers(op)
            for transfer in transfers or ():
                self._passing |= {op, transfer.op}
                for pair in zip(transfer.sources, transfer.targets, strict=False):
                    self._tie(pair)
            for callee in flow.callees(op) if transfers is None else ():
                for body in callee.regions if callee else ():
                    self._tie([_FIXED, *(each for last in exits(body) for each in last.operands)])

    def _tie(self, members: Iterable[Hashable]) -> None:
        roots = [self._find(each) for each in members if each is not None]
        for root in roots:
            self._parents[root] = roots[0]

    def _find(self, member: Hashable) -> Hashable:
        parents = self._parents
        while (parent := parents.setdefault(member, member)) != member:
            parents[member] = parents[parent]
            member = parent
        return member


def _is_tolerant(op: Op) -> bool:
    semantics = semantics_of(op)
    return bool(
        _LENIENT.fullmatch(op.name) and (semantics.rule or (op.name.startswith("tf.") and not semantics.control))
    )


def _is_plain_tensor(value: Value) -> bool:
    """An encoding, such as bounds, may depend on which dimensions are open."""
    type = type_of(value) or ""
    return type.startswith("tensor<") and "," not in type and not re.search(r"\.(?:resource|variant)", type)


def _is_static(value: Value) -> bool:
    type = type_facts(value)
    return not type.is_shaped or (type.fact.shape is not None and UNKNOWN not in type.fact.shape)


def _static(shape: Shape | None) -> Shape | None:
    return shape and tuple(dim if isinstance(dim, int) else UNKNOWN for dim in shape)


@per_form
def _spelling(form: Form) -> _Spelling:
    """Reads the form again with a number in place of each open shape, and sees where the numbers turn up."""
    found = (_OPEN.match(form.text, each.end()) for each in _TENSOR.finditer(form.mask))
    places = [match.span() for match in found if match]
    segments, dialect, fault = form.source
    marked = form
    if places:
        characters = list("".join(segments))
        for number, (start, end) in enumerate(places):
            characters[start:end] = [f"0{number}x", *[""] * (end - start - 1)]
        edges = [0, *accumulate(map(len, segments))]
        segments = tuple("".join(characters[start:end]) for start, end in pairwise(edges))
        marked = read_form(Form(form.registry, segments, dialect, fault, form.aliases))

    def place(type: str | None) -> int | None:
        match = _MARK.match(type or "")
        return int(match[1]) if match and int(match[1]) < len(places) else None

    arrow = flatten(marked.mask).find("->") if form.symbol and not form.generic else -1
    return _Spelling(
        places,
        [*map(place, marked.operand_types)],
        [*map(place, marked.result_types)],
        {parameter.slot: place(parameter.type) for parameter in marked.parameters},
        [*map(place, type_list(marked, arrow + 2, len(marked.mask)))] if arrow > 0 else [],
    )
