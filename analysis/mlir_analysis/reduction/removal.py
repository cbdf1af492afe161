"""Removes ops, and mends what is left so that it is still valid.

A value that lost its definition becomes an argument of its function. One that lost all its users is returned, or else a
pass would delete its op as dead before it came to the bug. Where a signature has to stay, as in a function that is
called, a placeholder op defines the lost values instead.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ..extraction.known_ops import placeholder
from ..extraction.values import FreshNames, group_names, rename_uses, with_nested, written_type
from ..ir.functions import function_of, symbol_name
from ..ir.nodes import Formed, Label, Op, Region, Statement, Value, position_of
from ..syntax.buffer import Position, Span, TextEdit
from .draft import Draft
from .signatures import Signature, signature_of


class Removal:
    """Collects what goes, and then gives the edits."""

    def __init__(self, draft: Draft, keeps_signatures: bool = False) -> None:
        self._draft, self._keeps_signatures = draft, keeps_signatures
        self._edits: list[TextEdit] = []
        self._gone: dict[Statement, None] = {}
        self._lost: list[tuple[list[Value], Position]] = []
        """Values without a definition, and where a placeholder for them could stand."""
        self._stand_ins: dict[Value, Value] = {}
        self._names: dict[Value, str] = {}
        self._signatures: dict[Op, Signature | None] = {}
        self._fresh: dict[Op | None, FreshNames] = {}

    def remove(self, statements: Iterable[Statement]) -> None:
        """Removes whole ops and labels, none of which holds another."""
        by_region: dict[Region, list[Statement]] = {}
        for statement in sorted(statements, key=position_of):
            by_region.setdefault(statement.parent, []).append(statement)
        for region, own in by_region.items():
            index = {statement: number for number, statement in enumerate(region.items)}
            for _, pairs in groupby(enumerate(own), key=lambda pair: index[pair[1]] - pair[0]):
                run = [statement for _, statement in pairs]
                self.erase(Span(run[0].position, run[-1].end))
                for statement in run:
                    self.forget(with_nested(statement) if isinstance(statement, Op) else [statement])
                self.lose([value for each in run if isinstance(each, Formed) for value in _own(each)], run[0].position)

    def erase(self, span: Span, text: str = "") -> None:
        """Replaces text. The caller says with `forget` and `lose` what that takes away."""
        self._edits.append(TextEdit(span, text))

    def forget(self, statements: Iterable[Statement]) -> None:
        """Notes statements that no longer use anything."""
        self._gone.update(dict.fromkeys(statements))

    def lose(self, values: Iterable[Value], at: Position) -> None:
        """Notes values that are no longer defined. All their users come after `at`."""
        self._lost.append((list(values), at))

    def stand_in(self, old: Value, new: Value) -> None:
        """Has the users of a lost value use another."""
        self._stand_ins[old] = new

    def move_out(self, ops: Iterable[Op]) -> None:
        """Notes ops that move to an outer region. A result gets a new name if another value has its old one."""
        for value in (value for op in ops for value in op.results if value.is_written and not value.member):
            fresh = self._fresh_names(value)
            if fresh.is_shared(value.name):
                new = fresh.numbered("%")
                self._edits.append(TextEdit(value.span, new))
                self._names |= group_names(value, new)

    def edits(self) -> list[TextEdit]:
        """None at all if a value that is still used has no known type."""
        lost = {value for values, _ in self._lost for value in values}
        stand_ins = {old: self._last_stand_in(old) for old in self._stand_ins}
        needed = {new for old, new in stand_ins.items() if self._users(old)}
        for values, at in self._lost:
            used = [value for value in values if value not in stand_ins and (value in needed or self._users(value))]
            if not self._define(used, at, needed):
                return []
        self._names |= {old: self._names.get(new, new.name) for old, new in stand_ins.items()}
        self._mend_unused(lost | needed)
        return [*self._edits, *self._renames(), *self._signature_edits()]

    def _last_stand_in(self, value: Value) -> Value:
        seen = set()
        while value in self._stand_ins and value not in seen:
            seen.add(value)
            value = self._stand_ins[value]
        return value

    def _users(self, value: Value) -> list[Op]:
        return [user for user in value.users if user not in self._gone]

    def _define(self, values: list[Value], at: Position, needed: set[Value]) -> bool:
        held: list[tuple[str, str]] = []
        for value in values:
            signature, users = self._signature(value), self._users(value)
            if signature and value not in needed and len(signature.returns) == 1 and set(users) == {*signature.returns}:
                signature.dropped_results.update(users[0].operand_numbers(value))
                continue
            if (type := written_type(value, self._draft.chunk_of(value.owner))) is None:
                return False
            if signature and self._sees_arguments(value.region, signature.function):
                self._names[value] = self._fresh_names(value).numbered("%arg")
                signature.new_arguments.append((self._names[value], type))
            else:
                self._names[value] = self._fresh_names(value).numbered("%")
                held.append((self._names[value], type))
        if held:
            text = placeholder([name for name, _ in held], [type for _, type in held])
            self._edits.append(TextEdit(Span(at, at), f"{text}\n{' ' * at[1]}"))
        return True

    def _mend_unused(self, exempt: set[Value]) -> None:
        """Returns the results, and drops the arguments, that only removed ops used."""
        once_used = dict.fromkeys(value for op in self._gone if isinstance(op, Op) for value in op.operands if value)
        for value in once_used:
            if value in exempt or value.owner in self._gone or any(user not in self._gone for user in value.users):
                continue
            signature = self._signature(value)
            if not signature or value.region.op is not signature.function:
                continue
            if not value.op:
                if value.owner is signature.function or value.owner is value.region.items[0]:
                    signature.dropped_arguments.add(value.index)
            elif signature.has_room_for_a_result and self._reaches(value, signature.returns[0]):
                type = written_type(value, self._draft.chunk_of(value.owner))
                if type:
                    signature.new_results.append((self._names.get(value, value.name), type))

    def _reaches(self, value: Value, op: Op) -> bool:
        block = value.region.label_above(value.owner)
        return op not in self._gone and block in (None, value.region.items[0], value.region.label_above(op))

    def _sees_arguments(self, region: Region, function: Op) -> bool:
        """An op that we do not know may be isolated from above."""
        while (op := region.op) and op is not function:
            if op not in self._gone and (op.form.definition.is_isolated or not op.form.is_known):
                return False
            region = op.parent
        return True

    def _signature(self, value: Value) -> Signature | None:
        """That of a value's function, if it may change."""
        function = function_of(value)
        if function is None or function in self._gone or self._keeps_signatures:
            return None
        if function not in self._signatures:
            mentions = self._draft.chunk_of(function).symbols.mentioning(symbol_name(function))
            is_called = any(user not in self._gone for user in mentions)
            signature = None if is_called else signature_of(function)
            if signature:
                signature.returns = [op for op in signature.returns if op not in self._gone]
            self._signatures[function] = signature
        return self._signatures[function]

    def _fresh_names(self, value: Value) -> FreshNames:
        function = function_of(value)
        if function not in self._fresh:
            top = self._draft.chunk_of(value.owner).body
            # A name that stands above a function is taken within it too.
            around = [top, *(op.regions[0] for op in function.ancestors())] if function else []
            outer = (value.owner for region in around for value in region.scope.values())
            statements = [*outer, *with_nested(function)] if function else top.walk()
            self._fresh[function] = FreshNames(statements)
        return self._fresh[function]

    def _renames(self) -> Iterator[TextEdit]:
        rewritten = {op for each in self._signatures.values() if each and each.changes_returns for op in each.returns}
        for user in dict.fromkeys(user for value in self._names for user in self._users(value)):
            if user not in rewritten:
                yield from rename_uses(user, self._names, self._draft.chunk_of(user))

    def _signature_edits(self) -> Iterator[TextEdit]:
        for function, signature in self._signatures.items():
            if signature:
                yield from signature.edits(self._names, self._draft.chunk_of(function))


def _own(statement: Formed) -> Iterable[Value]:
    """The values that a statement defines in its own region."""
    return (
        statement.arguments if isinstance(statement, Label) else statement.results if isinstance(statement, Op) else ()
    )
