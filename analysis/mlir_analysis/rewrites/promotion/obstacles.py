"""Why a promotion is refused. Where TensorFlow refuses too, the message starts with its words."""

from collections.abc import Iterable

from ...analyses.aliases import UNKNOWN, Aliases, Kind, Variable
from ...analyses.aliases.findings import name_of
from ...analyses.aliases.variables import written_attribute
from ...dialects import flow
from ...ir.diagnostic import Diagnostic, Located, Note, Severity
from ...ir.functions import symbol_name
from ...ir.nodes import Op, Value
from .tensor_types import TensorType, element_of

_MOST_NOTES = 12


def refusal(code: str, message: str, at: Located, notes: Iterable[Note] = ()) -> Diagnostic:
    return Diagnostic(f"promote-{code}", Severity.ERROR, message, at, tuple(notes))


def malformed(function: Op) -> Diagnostic | None:
    """What is wrong with the function as a whole."""
    region, name = function.regions[0] if function.regions else None, symbol_name(function)
    blocks = len(region.labels) + isinstance(region.items[0], Op) if region and region.items else 0
    if not region or blocks != 1:
        return refusal("function", f"expects '{name}' function to have 1 block, got {blocks}", function)
    last = region.items[-1]
    if function.name != "func.func" or not isinstance(last, Op) or last.name != "func.return":
        return refusal("function", f"expects '{name}' function to have a MLIR ReturnOp", function)
    return None


class Obstacles:
    def __init__(self, aliases: Aliases, function: Op, sources: dict[Variable, Value]) -> None:
        self.variables: set[Variable] = set()
        """Those that some obstacle is about."""
        self._aliases, self._function, self._sources = aliases, function, sources
        self._found: dict[tuple[Located, str], Diagnostic] = {}
        self._users: dict[Variable, dict[Op, Value]] = {}
        self._untyped: list[Value] = []
        self._chains: dict[Variable, dict[Value, tuple[Value, ...]]] = {}

    def __bool__(self) -> bool:
        return bool(self._found or self._users or self._untyped)

    def diagnostics(self, as_tensorflow: bool = False) -> list[Diagnostic]:
        """Each stands at the op in the way. TensorFlow, and so a lit test, has it at the handle or the function."""
        found = list(self._found.values())
        for handle in self._untyped:
            which = "resource type" if handle.op else f"resource type of argument {handle.index}"
            message = f"expects {which} to have one subtype, got '{element_of(handle.type)}'"
            found.append(
                refusal("subtype", f"{message}, and no read or write shows it", self._at(handle, as_tensorflow))
            )
        seen: set[Op] = set()
        for variable, users in self._users.items():
            if as_tensorflow:
                notes = [note for op, handle in users.items() for note in self._notes(op, handle, variable)]
                message = self._use_message(variable, users)
                found.append(refusal("use", message, self._at(self._sources[variable], True), notes[:_MOST_NOTES]))
                continue
            for op in (each for each in users if each not in seen):
                found.append(refusal("use", self._use_message(variable, [op]), op, self.path(users[op], variable)))
            seen.update(users)
        return sorted(found, key=lambda each: (each.span, each.message))

    def add(self, code: str, message: str, at: Located, about: Iterable[Variable], notes: Iterable[Note] = ()) -> None:
        self.variables.update(about)
        self._found.setdefault((at, code), refusal(code, message, at, notes))

    def extend(self, diagnostics: Iterable[Diagnostic | None]) -> None:
        self._found.update(((each.at, each.code), each) for each in diagnostics if each)

    def is_used(self, variable: Variable) -> bool:
        return variable in self._users

    def user(self, op: Op, handle: Value, variables: Iterable[Variable]) -> None:
        """An op that does we know not what with a handle."""
        for variable in sorted(variables, key=str):
            self.variables.add(variable)
            self._users.setdefault(variable, {}).setdefault(op, handle)

    def untyped(self, variable: Variable) -> None:
        self.variables.add(variable)
        self._untyped.append(self._sources[variable])

    def mistyped(self, variable: Variable, type: TensorType, other: TensorType, at: Located) -> None:
        message = f"{variable} holds {type} elsewhere, but {other} here"
        self.add("type", message, at, [variable], [Note("The variable", self._sources[variable])])

    def several(self, at: Located, handle: Value, variables: frozenset[Variable], why: str) -> None:
        shown = sorted(variables, key=str)[:2]
        notes = [note for variable in shown for note in self.path(handle, variable)]
        message = f"{name_of(handle)} may be {' or '.join(map(str, shown))}{why}"
        self.add("ambiguous", message, at, variables, notes)

    def unknown(self, handle: Value) -> None:
        root = self._chain(handle, UNKNOWN)[0]
        # What a half-typed op gives is unknown too, but it has an error of its own.
        if not root.owner.fault and not (root.op and None in flow.data_operands(root.op)):
            message = (
                f"{name_of(root)} comes from {root.owner.name}, which is not understood, so it may be any variable"
            )
            self.add("unknown", message, root, ())

    def control(self, op: Op, why: str, variables: Iterable[Variable] = ()) -> None:
        self.add("control", f"variables cannot be lifted through {op.name}: {why}", op, variables)

    def clashes(self, unnamed: list[Value]) -> None:
        """Refuses variables that cannot be told apart."""
        for handle in unnamed[1:]:
            message = "two handles have no shared_name, so they may or may not be one variable"
            self.add("ambiguous", message, handle, (), [Note("The other handle", unnamed[0])])
        by_name: dict[tuple[str, str], Variable] = {}
        for variable in self._sources:
            if variable.kind is Kind.NAMED:
                other = by_name.setdefault((variable.name, variable.container), variable)
                if other is not variable and not (other.device and variable.device):
                    message = f"{variable} may or may not be {other}, since only one of them names its device"
                    notes = [Note("The other handle", self._sources[other])]
                    self.add("ambiguous", message, self._sources[variable], [variable, other], notes)
        given = {
            (
                name,
                it if isinstance(it := written_attribute(argument, "tf.resource_container"), str) else None,
            ): argument
            for argument in (self._function.regions[0].arguments if by_name else ())
            if isinstance(name := written_attribute(argument, "tf.resource_name"), str)
        }
        for (name, container), variable in by_name.items():
            if argument := given.get((name, container)) or given.get((name, None)):
                message = f"{argument.name} already has the tf.resource_name of {variable}"
                self.add("ambiguous", message, self._sources[variable], [variable], [Note("It is here", argument)])

    def path(self, handle: Value, variable: Variable) -> list[Note]:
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

    def _at(self, handle: Value, as_tensorflow: bool) -> Located:
        return handle.op or self._function if as_tensorflow else handle

    def _use_message(self, variable: Variable, users: Iterable[Op]) -> str:
        source, names = self._sources[variable], ", ".join(sorted({op.name for op in users}))
        if source.op:
            return f"expects no uses but used by operations: {names}. That keeps {variable} from being promoted"
        expected = "'tf.ReadVariableOp' or 'tf.AssignVariableOp'"
        return f"expects users of resource argument {source.index} to be {expected}, but {source.name} reaches {names}"
