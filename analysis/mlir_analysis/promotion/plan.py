"""Works out what a promotion would change, and all that is in its way, without writing any text.

It walks the function in order, and each callee once for each set of variables that it is given.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, product

from ..analyses.aliases import UNKNOWN, Aliases, Kind, Variable
from ..analyses.aliases.links import mentioned_functions
from ..analyses.aliases.placement import Placements, is_one_device
from ..analyses.aliases.variables import given_variable, made_variable
from ..definitions.control_flow import Control
from ..dialects.tf.devices import UNPLACED, Device, device_of
from ..dialects.tf.reach import Reach, reach_of
from ..dialects.tf.resources import CAST, GRAPH, TERMINATORS, VARIABLE, VARIABLE_FAMILIES, mentions_resources
from ..dialects.tf.types import is_resource
from ..incremental.tasks import Task
from ..ir import flow
from ..ir.chunk import Chunk
from ..ir.diagnostic import Note
from ..ir.functions import body_of, enclosing_function, function_of, symbol_name
from ..ir.nodes import Op, Value
from . import graphs, passages
from .decompositions import Decomposition, decomposition_of
from .inference import Inference
from .obstacles import Obstacles, blocks
from .steps import Access, Body, Frame, Held, Layout, Passage, Removal
from .tensor_types import TensorType
from .unseen_code import unproved, unseen_code

_NONE: Held = frozenset()
_MOST_FRAMES = 20_000
"""Calls can pass variables in more ways than there are lines."""


class Plan:
    """The promotion of one function: of all the variables that it reaches, or `only` one. `run` fills it in."""

    def __init__(self, chunk: Chunk, function: Op, only: Variable | None = None) -> None:
        self.chunk, self.function, self._only = chunk, function, only
        self.aliases = chunk.analysis(Aliases)
        self.sources: dict[Variable, Value] = {}
        """Each promoted variable, with the argument or op that first stands for it."""
        self.reached: dict[Variable, bool] = {}
        """Every variable that is given or made, and whether it is promoted."""
        self.types: dict[Variable, TensorType] = {}
        self.obstacles = Obstacles(self.aliases, function, self.sources)
        self.frames: dict[tuple[Op, tuple[Held, ...]], Frame] = {}
        self.bodies: list[Body] = []
        self.root: Frame | None = None
        self.involved: set[Op] = set()
        """The ops, other than accesses, that promoted handles pass through or run into."""
        self.plain_calls: set[Op] = set()
        """Ops that name a function, and in some frame stay as they are."""
        self.suspects: dict[Op, str] = {}
        """The ops that may reach a variable without its handle, with how."""
        self.devices: dict[Variable, Device] = {}
        """The device of each promoted variable that a call within the function puts elsewhere."""
        self.fetches = graphs.Fetches()
        self._inference = Inference()
        self._unknown: list[Value] = []
        self._made: dict[Variable, dict[Value, None]] = {}
        """The handles that ops make, promoted or not."""
        self._has_placed_calls = False

    def run(self) -> Task[None]:
        """The aliases must be up to date."""
        if self.obstacles.malformed():
            return
        binding = {}
        for argument in self.function.regions[0].arguments:
            if is_resource(argument.type) and self._admit(variable := given_variable(argument), argument):
                binding[argument] = frozenset([variable])
                yield None
        self.root = root = yield self._frame(self.function, binding, self.function)
        self._leave_root(root)
        for variable in self.sources:
            if type := self._inference.type_of(variable, self.obstacles, variable in root.body.needs):
                self.types[variable] = type
            yield None
        if self.sources:
            for handle in self._unknown:
                self.obstacles.unknown(handle)
                yield None
            self.obstacles.clashes({variable: list(handles) for variable, handles in self._made.items()})
            self._check_devices()
            self._check_suspects(root)

    def _check_devices(self) -> None:
        """One name must mean one variable throughout the run."""
        placements = Placements(self.chunk, self.function, {function for function, _ in self.frames})
        for variable, handles in self._made.items():
            if variable not in self.sources or variable.kind is Kind.LOCAL or variable.family != VARIABLE:
                continue
            devices = placements.of(variable, handles) if self._has_placed_calls else {variable.device}
            if not is_one_device(devices):
                self.obstacles.scattered(variable)
            elif devices - {variable.device}:
                [self.devices[variable]] = devices

    def _check_suspects(self, root: Frame) -> None:
        """Other code may hold any variable but a local one. It matters only if the function reads or writes that."""
        exposed = (each for each in self.sources if each in root.body.needs or each in root.body.writes)
        if self.suspects and (variable := next(exposed, None)):
            for op, why in unproved(self.suspects, self.aliases, {function for function, _ in self.frames}):
                if op not in self.involved:  # It is refused for the handle that it is given.
                    self.obstacles.unseen(op, why, variable)

    def _admit(self, variable: Variable, source: Value) -> bool:
        """Notes an argument or a handle-making op. Says whether its variable is promoted."""
        if is_chosen := self._is_chosen(variable):
            self.sources.setdefault(variable, source)
            self._inference.see_handle(variable, source, is_source=True)
        if source.op:
            self._made.setdefault(variable, {})[source] = None
        return is_chosen

    def _is_chosen(self, variable: Variable) -> bool:
        if (is_chosen := self.reached.get(variable)) is None:
            makers = self.aliases.makers(variable) if variable.kind is not Kind.ARGUMENT else ()
            is_chosen = self.reached[variable] = self._only in (None, variable) and is_promotable(variable, makers)
        return is_chosen

    def _frame(self, function: Op, binding: dict[Value, Held], caller: Op) -> Task[Frame]:
        arguments = function.regions[0].arguments
        key = function, tuple(binding.get(each, _NONE) for each in arguments) if binding else ()
        if frame := self.frames.get(key):
            frame.recursions += [caller] * frame.is_open
            return frame
        frame = Frame(function, binding)
        if len(self.frames) >= _MOST_FRAMES and binding:
            self.obstacles.control(self.function, "its callees would need too many copies")
            return frame
        self.frames[key] = frame
        for argument, held in binding.items():
            self._name(argument, held, frame)
        frame.body.is_touched = bool(binding)
        yield self._walk(frame.body)
        self._close(frame.body)
        frame.is_open = False
        for op in frame.recursions if frame.body.is_touched else ():
            self.obstacles.control(op, f"@{symbol_name(function)} calls itself")
            self.involved.add(op)
        return frame

    def _walk(self, body: Body) -> Task[None]:
        held, region = body.frame.held, body.region
        self.bodies.append(body)
        for label in region.labels:
            body.is_touched |= self._define(label.arguments, body.frame)
        is_clear = held.keys().isdisjoint
        for count, op in enumerate(region.items):
            if not count % 32:
                yield None
            if not isinstance(op, Op):
                continue
            form = op.form
            if (form.references or reach_of(form) is not Reach.OPERANDS) and (why := unseen_code(op)):
                self.suspects[op] = why
                body.frame.is_idle = False
            if has_handles := mentions_resources(form) or not is_clear(op.operands):
                body.frame.is_idle = False
            if form.region_ends or form.references:
                yield self._nest(op, body)
            elif has_handles and not form.fault:
                self._step(op, body)
        if body.is_touched and region.op and region.op.name == GRAPH:
            self.fetches.check(body, self.obstacles)

    def _define(self, values: Iterable[Value], frame: Frame) -> bool:
        """Notes which of some values are promoted handles. Says whether any is."""
        found = False
        for value in values:
            if value not in self.aliases.handles:
                continue
            frame.is_idle = False
            if held := self._held(value, frame):
                frame.held[value], found = held, True
                self._name(value, held, frame)
        return found

    def _name(self, value: Value, held: Held, frame: Frame) -> None:
        for variable in held if len(held) == 1 else ():
            frame.names.setdefault(variable, value)
            self._inference.see_handle(variable, value, is_source=False)

    def _held(self, value: Value, frame: Frame, passed_by: Op | None = None) -> Held:
        chosen, others = set[Variable](), set[Variable]()
        for term in self.aliases.terms(value, passed_by):
            if isinstance(term, Value):
                if term in frame.held:
                    chosen |= frame.held[term]
                else:
                    others.add(Variable(Kind.ARGUMENT, key=term))
            elif term is UNKNOWN:
                self._unknown += [value] * (not passed_by)
            else:
                (chosen if self._is_chosen(term) else others).add(term)
                if term.kind is Kind.LOCAL and term in chosen and not passed_by:
                    self._check_local(term, value, frame)
        if chosen and others:
            shown = frozenset([min(chosen, key=str), min(others, key=str)])
            self.obstacles.several(passed_by or value, value, shown, ", and only one of them is being promoted")
        return frozenset(chosen)

    def _check_local(self, variable: Variable, value: Value, frame: Frame) -> None:
        if value.op and isinstance(variable.key, Value) and function_of(variable.key) is not frame.function:
            self.obstacles.control(value.op, f"it gives {variable}, which is a new one on each call", [variable])

    def _step(self, op: Op, body: Body) -> None:
        """An op without regions or callees."""
        frame, operands, how = body.frame, flow.data_operands(op), decomposition_of(op)
        is_clear = frame.held.keys().isdisjoint
        for operand in untyped_handles(op):
            if operand not in self.aliases.handles:
                self._unknown.append(operand)
                self.involved.add(op)
        if how and is_clear(operands[how.handles :]):
            if not is_clear(operands):
                self._access(op, how, body)
            return
        made = made_variable(op.results[0]) if op.results and is_resource(op.results[0].type) else None
        if made and self._admit(made, op.results[0]) and made.kind is Kind.LOCAL:
            body.locals.add(made)
        if not self._define(op.results, frame) and is_clear(operands):
            return
        body.is_touched = True
        self.involved.add(op)
        given, results = [frame.held.get(each, _NONE) if each else _NONE for each in operands], flow.data_results(op)
        is_copy = (op.name == CAST or passages.control_of(op) is Control.FORWARD) and passages.is_editable(op)
        is_copy = is_copy and given == [frame.held.get(each, _NONE) for each in results]
        if (made and len(results) == 1 and not operands) or (is_copy and all(given)):
            body.steps.append(Removal(op))
        elif is_copy:
            body.steps.append(Passage(op, Layout.carrying(given, ()), Layout.carrying(given, ()), []))
        elif not (op.name in TERMINATORS and op.parent.items[-1] is op):
            self._block(op, frame)

    def _access(self, op: Op, how: Decomposition, body: Body) -> None:
        body.is_touched = True
        handles, variables = op.operands[: how.handles], list[Variable | None]()
        for handle in handles:
            held = body.frame.held.get(handle, _NONE) if handle else _NONE
            if handle and len(held) > 1:
                self.obstacles.several(op, handle, held, "")
                self.involved.add(op)
                return
            variables.append(next(iter(held), None))
        chosen = [variable for variable in variables if variable]
        if len(handles) > 1:
            others = [
                self.aliases.origins(each) for each, it in zip(handles, variables, strict=True) if each and not it
            ]
            overlap = (a.may_be(b) for pair in combinations(others, 2) for a, b in product(*pair))
            if len(set(chosen)) < len(chosen) or any(overlap):
                self.obstacles.add("ambiguous", blocks(op, "it may be given one variable twice"), op, chosen)
        for variable in chosen:
            self._inference.see_access(variable, op, how)
        reads = chosen if how.reads else []
        body.record(op, reads, chosen if how.writes else (), reads)
        body.steps.append(Access(op, how, variables))

    def _block(self, op: Op, frame: Frame) -> None:
        """Refuses an op that is given promoted handles, or gives them."""
        handles = [each for each in op.operands if each and each in frame.held]
        for handle in handles:
            self.obstacles.user(op, handle, frame.held[handle] & self.sources.keys())
        if not any(frame.held[handle] & self.sources.keys() for handle in handles):
            self.obstacles.control(op, "it is not known how to rewrite it")

    def _nest(self, op: Op, body: Body) -> Task[None]:
        """An op with regions or callees, or any other that names a symbol."""
        frame, bodies = body.frame, list[Body]()
        callees = flow.callees(op) if flow.bodies(op) is not None else []
        functions = [each for each in callees or mentioned_functions(op) if each and body_of(each)]
        if not functions and not op.regions:
            if not op.form.fault:
                self._step(op, body)
            return
        self._has_placed_calls |= bool(functions) and device_of(op) != UNPLACED
        for function in functions:
            arguments = [each for each in function.regions[0].arguments if callees and is_resource(each.type)]
            binding = {each: held for each in arguments if (held := self._held(each, frame, op))}
            callee: Frame = yield self._frame(function, binding, op)
            bodies.append(callee.body)
            frame.is_idle &= callee.is_idle and not callee.is_open
        for region in op.regions:
            bodies.append(inner := Body(region, frame))
            inner.is_touched = self._define(region.parameters, frame)
            yield self._walk(inner)
            if passages.control_of(op) is Control.INLINE:
                body.locals |= inner.locals
            else:
                self._close(inner)
        has_handles = self._define(op.results, frame) or not frame.held.keys().isdisjoint(op.operands)
        if not has_handles and not any(each.is_touched for each in bodies):
            self.plain_calls.update([op] * bool(functions))
            return
        body.is_touched = True
        self.involved.add(op)
        if op.form.fault or None in op.operands:
            return
        passage = passages.lift(op, bodies, body)
        if isinstance(passage, Passage):
            body.steps.append(passage)
        elif not passages.is_editable(op) and not frame.held.keys().isdisjoint(op.operands):
            self._block(op, frame)
        else:
            self.obstacles.control(op, passage)

    def _close(self, body: Body) -> None:
        """Local variables end with the function, branch or loop body that makes them."""
        for variable in body.locals:
            body.writes.pop(variable, None)
            if op := body.needs.pop(variable, None):
                message = blocks(op, f"it needs the value of {variable}, which may not have been assigned yet")
                self.obstacles.add(
                    "uninitialized", message, op, [variable], [Note("It is made here", self.sources[variable])]
                )

    def _leave_root(self, root: Frame) -> None:
        last = root.body.region.items[-1]
        if isinstance(last, Op) and not root.held.keys().isdisjoint(last.operands):
            self._block(last, root)
        root.body.locals.update(each for each in (*root.body.needs, *root.body.writes) if each.kind is Kind.LOCAL)
        self._close(root.body)
        reached = {function for function, _ in self.frames}
        for user, _ in self.chunk.symbols.uses(self.function) if root.body.is_touched else ():
            if (caller := enclosing_function(user)) is None:
                self.obstacles.control(user, f"it relies on the signature of @{symbol_name(self.function)}")
            elif caller in reached:
                self.obstacles.control(user, f"@{symbol_name(self.function)} calls itself")


def untyped_handles(op: Op) -> list[Value]:
    """The operands that only this op's own types show to be handles."""
    types = op.form.operand_types
    return [each for at, each in enumerate(op.operands) if each and each.type is None and is_resource(types[at])]


def is_promotable(variable: Variable, makers: Sequence[Value]) -> bool:
    """Tables and the like are no variables, and TensorFlow marks those that must stay."""
    forms = (maker.owner.form for maker in makers if maker.op)
    stays = any("_is_initialized" in form.text and form.attribute_text("_is_initialized") == "false" for form in forms)
    return variable.family in VARIABLE_FAMILIES and not stays
