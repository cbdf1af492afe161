"""Turns `Pred` and `Type` records into predicates and type constraints."""

import re

from ...declarations import UNKNOWN, Predicate, TypeConstraint
from ..language.records import Record
from ..language.values import Value
from . import cpp
from .fields import def_name, field, is_a, items, summary, text

# The two halves of the lambda that a container puts around the test of its element type, or of each member's type.
_ELEMENT_PREFIX = re.compile(r"\[&?\]\([\w:]*Type(\w+)\)\{return")
_ELEMENT_SUFFIX = re.compile(r";\}\((.+)\)")
# `all_of(cast<TupleType>($_self).getTypes(),[](Type t)...`, without blanks.
_MEMBERS_PREFIX = re.compile(r"all_of\(cast<(?:::mlir::)?TupleType>\(\$_self\)\.getTypes\(\),\[\]\([\w:]*Type(\w+)\).*")
_DEEPEST, _WIDEST = 30, 2000


class Constraints:
    """Works out each record once."""

    def __init__(self) -> None:
        self._predicates: dict[Record, Predicate] = {}
        self._types: dict[Record, TypeConstraint] = {}

    def type(self, record: Value) -> TypeConstraint:
        """The constraint that a `Type` record stands for."""
        if not isinstance(record, Record):
            return TypeConstraint()
        if record not in self._types:
            call = text(record, "builderCall")
            test = self.predicate(field(record, "predicate"))
            self._types[record] = TypeConstraint(
                test, summary(record), def_name(record), bool(call), cpp.built_type(call)
            )
        return self._types[record]

    def predicate(self, record: Value) -> Predicate:
        """The test that a `Pred` record stands for."""
        if not isinstance(record, Record):
            return UNKNOWN
        if record not in self._predicates:
            test = self._translated(record)
            self._predicates[record] = test if _is_small(test) else UNKNOWN
        return self._predicates[record]

    def _translated(self, record: Record) -> Predicate:
        record.layout.scope.module.program.budget.spend(20)
        if record.is_a("CPred"):
            return cpp.predicate(text(record, "predExpr"))
        children = field(record, "children")
        if not isinstance(children, tuple):
            return UNKNOWN
        kind = def_name(field(record, "kind")).removeprefix("PredCombiner")
        if kind in ("And", "Or"):
            return cpp.combined(kind.lower(), [self.predicate(child) for child in children])
        if len(children) != 1:
            return UNKNOWN
        if kind == "Not":
            return cpp.negated(self.predicate(children[0]))
        if kind == "SubstLeaves" and text(record, "pattern") == "$_self":
            return cpp.applied_to(cpp.normalized(text(record, "replacement")), self.predicate(children[0]))
        return self._in_lambda(record, children[0]) if kind == "Concat" else UNKNOWN

    def _in_lambda(self, concat: Record, child: Value) -> Predicate:
        prefix, suffix = cpp.normalized(text(concat, "prefix")), cpp.normalized(text(concat, "suffix"))
        head = _ELEMENT_PREFIX.fullmatch(prefix) or _MEMBERS_PREFIX.fullmatch(prefix)
        if not (head and is_a(child, "SubstLeaves") and text(child, "replacement") == head[1]):
            return UNKNOWN
        test = cpp.combined("and", [self.predicate(each) for each in items(child, "children") or (None,)])
        if head.re is _MEMBERS_PREFIX:
            return Predicate("members", (), (test,))
        tail = _ELEMENT_SUFFIX.fullmatch(suffix)
        return cpp.applied_to(tail[1], test) if tail else UNKNOWN


def _is_small(test: Predicate) -> bool:
    """Whether a predicate can be walked by plain recursion, and quickly."""
    level = [test]
    for _ in range(_DEEPEST):
        level = [child for each in level for child in each.children]
        if not level or len(level) > _WIDEST:
            break
    return not level
