"""Why a promotion is refused. A message leads with the op in the way, since editors cut it short."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto

from ..analyses.aliases import UNKNOWN, Aliases, Identity, Variable
from ..analyses.aliases.findings import name_of
from ..analyses.aliases.variables import written_attribute
from ..definitions.resources import VARIABLE, ReplacementOps, StandardFunction
from ..definitions.traits import RETURN_LIKE
from ..ir import flow
from ..ir.diagnostic import Diagnostic, Located, Note, Severity
from ..ir.functions import symbol_name
from ..ir.nodes import Op, Value
from .decompositions import missing_formula
from .tensor_types import TensorType, element_of

_MOST_NOTES = 12


class Audience(Enum):
    """Who reads a refusal that TensorFlow's pass makes too."""

    USER = auto()
    """It stands at the op in the way, in plain words."""
    TEST_AUTHOR = auto()
    """It stands where TensorFlow puts it, at the handle or the function. TensorFlow's words follow the plain ones."""
    TEST = auto()
    """The same, with TensorFlow's words first."""


def refusal(code: str, message: str, at: Located, notes: Iterable[Note] = ()) -> Diagnostic:
    """An error with one of the `promote` codes."""
    return Diagnostic(f"promote-{code}", Severity.ERROR, message, at, tuple(notes))


def blocks(op: Op, why: str) -> str:
    """The message for an op that is in the way."""
    return f"{op.name} blocks promotion: {why}"


def _worded(plain: Diagnostic, tensorflows: str, audience: Audience) -> Diagnostic:
    if audience is Audience.TEST:
        return replace(plain, message=f"{tensorflows}. {plain.message}")
    return (
        plain if audience is Audience.USER else replace(plain, message=f"{plain.message} (TensorFlow: {tensorflows})")
    )


class Obstacles:
    """All that is in the way of promoting one function."""

    def __init__(self, aliases: Aliases, function: Op, sources: dict[Variable, Value]) -> None:
        self.variables: set[Variable] = set()
        """Those that some obstacle is about."""
        self.are_all_about_variables = True
        """False once one stands in the way of any variable that comes by."""
        self._aliases, self._function, self._sources = aliases, function, sources
        self._found: dict[tuple[Located, str], Diagnostic] = {}
        self._users: dict[Variable, dict[Op, Value]] = {}
        self._untyped: list[Value] = []
        self._malformed: list[tuple[Diagnostic, str]] = []
        self._chains: dict[Variable, dict[Value, tuple[Value, ...]]] = {}

    def __bool__(self) -> bool:
        return bool(self._found or self._users or self._untyped or self._malformed)

    def diagnostics(self, audience: Audience = Audience.USER) -> list[Diagnostic]:
        """In the order of the text."""
        found = [*self._found.values(), *(_worded(*each, audience) for each in self._malformed), *self._uses(audience)]
        for handle in self._untyped:
            which = "resource type" if handle.op else f"resource type of argument {handle.index}"
            expects = f"expects {which} to have one subtype, got '{element_of(handle.type)}'"
            message = f"{name_of(handle)} blocks promotion: neither its type nor a read or write shows what it holds"
            at = handle if audience is Audience.USER else handle.op or self._function
            found.append(_worded(refusal("subtype", message, at), expects, audience))
        return sorted(found, key=lambda each: (each.span, each.message))

    def add(self, code: str, message: str, at: Located, about: Iterable[Variable], notes: Iterable[Note] = ()) -> None:
        """Keeps the first obstacle of each code at each place."""
        about = list(about)
        self.variables.update(about)
        self.are_all_about_variables &= bool(about)
        self._found.setdefault((at, code), refusal(code, message, at, notes))

    def malformed(self) -> bool:
        """Refuses a function that is not one block ending in a return. Says whether it did."""
        function, name = self._function, symbol_name(self._function)
        region = function.regions[0] if function.regions else None
        count = len(region.labels) + isinstance(region.items[0], Op) if region and region.items else 0
        if not region or count != 1:
            why, expected = f"it has {count} blocks, and not one", f"1 block, got {count}"
        elif not (standard := function.form.definition.interface(StandardFunction)):
            why, expected = f"it is a {function.name}, whose signature cannot be changed", "a MLIR ReturnOp"
        elif not isinstance(last := region.items[-1], Op) or last.name != standard.terminator:
            why, expected = f"it does not end in {standard.terminator}", "a MLIR ReturnOp"
        else:
            return False
        self.are_all_about_variables = False
        plain = refusal("function", f"@{name} cannot be promoted: {why}", function)
        self._malformed.append((plain, f"expects '{name}' function to have {expected}"))
        return True

    def is_used(self, variable: Variable) -> bool:
        """Whether `user` was told of this variable."""
        return variable in self._users

    def user(self, op: Op, handle: Value, variables: Iterable[Variable]) -> None:
        """An op that does we know not what with a handle."""
        for variable in sorted(variables, key=str):
            self.variables.add(variable)
            self._users.setdefault(variable, {}).setdefault(op, handle)

    def unseen(self, op: Op, why: str, variable: Variable) -> None:
        """An op that may reach a variable without its handle."""
        message = blocks(op, f"it {why}, which may read or write {variable}")
        self.add("hidden", message, op, (), [Note("The variable", self._sources[variable])])

    def untyped(self, variable: Variable) -> None:
        """A variable whose tensor type nothing shows."""
        self.variables.add(variable)
        self._untyped.append(self._sources[variable])

    def mistyped(self, variable: Variable, type: TensorType, other: TensorType, at: Located) -> None:
        """A handle or an access that gives a variable an impossible type."""
        message = _blocks_at(at, f"{variable} holds {other} here, but {type} elsewhere")
        self.add("type", message, at, [variable], [Note("The variable", self._sources[variable])])

    def several(self, at: Op | Value, handle: Value, variables: frozenset[Variable], why: str) -> None:
        """A handle that may be one of several variables, where it must be one."""
        shown = sorted(variables, key=str)[:2]
        notes = [note for variable in shown for note in self.path(handle, variable)]
        message = _blocks_at(at, f"{name_of(handle)} may be {' or '.join(map(str, shown))}{why}")
        self.add("ambiguous", message, at, variables, notes)

    def scattered(self, variable: Variable) -> None:
        """A name that is looked up on several devices."""
        source = self._sources[variable]
        why = f"{variable} takes its device from calls or replicas that differ, so it may be several variables"
        self.add("ambiguous", _blocks_at(source, why), source, [variable])

    def unknown(self, handle: Value) -> None:
        """A handle that may be any variable. The obstacle stands where it was lost sight of."""
        root = self._chain(handle, UNKNOWN)[0]
        # What a half-typed op gives is unknown too, but it has an error of its own.
        if not root.owner.fault and not (root.op and None in flow.data_operands(root.op)):
            why = f"it is not known what {name_of(root)} stands for, so it may be any variable"
            self.add("unknown", _blocks_at(root, why), root, ())

    def control(self, op: Op, why: str, variables: Iterable[Variable] = ()) -> None:
        """A call, branch, loop or region that values cannot be carried through."""
        self.add("control", blocks(op, why), op, variables)

    def clashes(self, made: dict[Variable, list[Value]]) -> None:
        """Refuses promoted variables that cannot be told from others. `made` has the handles of all, in order."""
        by_name: dict[str, list[Variable]] = {}
        for variable in made:
            if variable.identity is Identity.NAMED:
                self._compare(variable, by_name.setdefault(variable.name, []), made)
                by_name[variable.name].append(variable)
        unnamed = [each for each in made if each.identity is Identity.UNNAMED and each.family == VARIABLE]
        if any(each in self._sources for each in unnamed):
            first, *others = (handle for each in unnamed for handle in made[each])
            for handle in others:
                message = _blocks_at(handle, "two handles have no shared_name, so they may or may not be one variable")
                self.add("ambiguous", message, handle, (), [Note("The other handle", first)])
        for argument in self._function.regions[0].arguments if by_name else ():
            name, container = (written_attribute(argument, f"tf.resource_{each}") for each in ("name", "container"))
            for variable in by_name.get(name, ()) if isinstance(name, str) else ():
                is_alike = not isinstance(container, str) or variable.may_be(variable._replace(container=container))
                if is_alike and (source := self._sources.get(variable)):
                    message = _blocks_at(source, f"{argument.name} already has the tf.resource_name of {variable}")
                    self.add("ambiguous", message, source, [variable], [Note("It is here", argument)])

    def _compare(self, variable: Variable, namesakes: list[Variable], made: dict[Variable, list[Value]]) -> None:
        for other in namesakes:
            if (variable in self._sources or other in self._sources) and variable.may_be(other):
                handle, first = made[variable][0], made[other][0]
                both = f"{name_of(handle)} and {name_of(first)}"
                why = f"{both} may or may not be one variable, as {variable.doubt(other)}"
                notes = [Note(f"{name_of(first)} is {other}", first)]
                self.add("ambiguous", _blocks_at(handle, why), handle, [variable, other], notes)
                return

    def path(self, handle: Value, variable: Variable) -> list[Note]:
        """The way by which a variable gets to a handle."""
        first, *rest = self._chain(handle, variable)
        notes = [Note(f"It comes here as {name_of(each)}", each) for each in rest]
        return [Note(f"{name_of(first)} is {variable}", first), *notes]

    def _chain(self, handle: Value, variable: Variable) -> tuple[Value, ...]:
        """The first handle of a path and its last few. Paths share their beginnings, so each is followed once."""
        known = self._chains.setdefault(variable, {})
        first, *rest = self._aliases.path(handle, variable, known)
        chain = known.setdefault(first, (first,))
        for each in rest:
            chain = known[each] = (chain[0], *chain[1:][-_MOST_NOTES:], each)
        return chain

    def _notes(self, op: Op, handle: Value, variable: Variable) -> list[Note]:
        return [Note(f"{op.name} is in the way", op), *self.path(handle, variable)[1:]]

    def _uses(self, audience: Audience) -> Iterator[Diagnostic]:
        seen: set[Op] = set()
        for variable, users in self._users.items():
            if audience is Audience.USER:
                for op in (each for each in users if each not in seen):
                    yield refusal("use", _use_message(op, variable), op, self.path(users[op], variable))
                seen.update(users)
                continue
            source, names = self._sources[variable], ", ".join(sorted({op.name for op in users}))
            expects = f"expects no uses but used by operations: {names}"
            if not source.op and (ops := source.owner.form.registry.type_interface(source.type, ReplacementOps)):
                expects = f"expects users of resource argument {source.index} to be '{ops.read}' or '{ops.assign}'"
            notes = [note for op, handle in users.items() for note in self._notes(op, handle, variable)]
            message = _use_message(next(iter(users)), variable)
            yield _worded(refusal("use", message, source.op or self._function, notes[:_MOST_NOTES]), expects, audience)


def _use_message(op: Op, variable: Variable) -> str:
    if op.form.definition.has(RETURN_LIKE):
        return blocks(op, f"it gives out a handle to {variable}")
    return blocks(op, missing_formula(op) or f"it is not known how to give it a value in place of {variable}")


def _blocks_at(at: Located, why: str) -> str:
    """`blocks` for an op or its result. An argument goes by its own name."""
    op = at.op if isinstance(at, Value) else at
    if isinstance(op, Op):
        return blocks(op, why)
    return f"{name_of(at)} blocks promotion: {why}" if isinstance(at, Value) else why
