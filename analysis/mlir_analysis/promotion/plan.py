"""Works out what a promotion would change, and all that is in its way, without writing any text.

It walks the function in order, and each callee once for each set of variables that it is given.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import combinations, product

from ..analyses.aliases import UNKNOWN, Aliases, Identity, Variable
from ..analyses.aliases.devices import UNPLACED, Device, device_of
from ..analyses.aliases.links import mentioned_functions
from ..analyses.aliases.placement import Placements, is_one_device
from ..analyses.aliases.reach import reach_of
from ..analyses.aliases.variables import given_variable, made_variable
from ..definitions.control_flow import Control
from ..definitions.resources import VARIABLE, Reach, ReplacementOps
from ..definitions.traits import RETURN_LIKE
from ..incremental.tasks import Task
from ..ir import flow
from ..ir.chunk import Chunk
from ..ir.diagnostic import Note
from ..ir.functions import body_of, enclosing_function, function_of, symbol_name
from ..ir.memory import is_resource, is_resource_value, mentions_resources, view_of
from ..ir.nodes import Op, Region, Value
from . import graphs, passages
from .builder import replacements_for
from .decompositions import Decomposition, decomposition_of
from .inference import Inference
from .obstacles import Obstacles, blocks
from .steps import Access, Body, Held, Invocation, Layout, Passage, Removal
from .tensor_types import TensorType
from .unseen_code import unproved, unseen_code

_NONE: Held = frozenset()
_MOST_INVOCATIONS = 20_000
"""Calls can pass variables in more ways than there are lines."""


class PromotionPlan:
    """The promotion of one function: of all the variables that it reaches, or `only` some. `run` fills it in."""

    def __init__(
        self,
        chunk: Chunk,
        function: Op,
        only: Container[Variable] | None = None,
        visited: Mapping[Region, list[Op]] | None = None,
    ) -> None:
        """With `visited`, only those ops are looked at. Such a plan finds obstacles, but cannot be written."""
        self.chunk, self.function, self._only, self._visited = chunk, function, only, visited
        self.aliases = chunk.analysis(Aliases)
        self.sources: dict[Variable, Value] = {}
        """Each promoted variable, with the argument or op that first stands for it."""
        self.reached: dict[Variable, bool] = {}
        """Every variable that is given or made, and whether it is promoted."""
        self.types: dict[Variable, TensorType] = {}
        self.obstacles = Obstacles(self.aliases, function, self.sources)
        self.invocations: dict[tuple[Op, tuple[Held, ...]], Invocation] = {}
        self.bodies: list[Body] = []
        self.root: Invocation | None = None
        self.involved: set[Op] = set()
        """The ops, other than accesses, that promoted handles pass through or run into."""
        self.plain_calls: set[Op] = set()
        """Ops that name a function, and in some invocation stay as they are."""
        self.suspects: dict[Op, str] = {}
        """The ops that may reach a variable without its handle, with how."""
        self.devices: dict[Variable, Device] = {}
        """The device of each promoted variable that a call within the function puts elsewhere."""
        self.fetches = graphs.Fetches()
        self._inference = Inference()
        self.unknown: list[Value] = []
        """The handles that may be any variable."""
        self.replacements: ReplacementOps | None = None
        """Those of the dialect in which variables are read and written."""
        self._made: dict[Variable, dict[Value, None]] = {}
        """The handles that ops make, promoted or not."""
        self._has_placed_calls = False

    def run(self) -> Task[None]:
        """The aliases must be up to date."""
        if self.obstacles.malformed():
            return
        binding = {}
        for argument in self.function.regions[0].arguments:
            if is_resource_value(argument) and self._admit(variable := given_variable(argument), argument):
                binding[argument] = frozenset([variable])
                yield None
        self.root = root = yield self._invocation(self.function, binding, self.function)
        self._leave_root(root)
        for variable in self.sources:
            if type := self._inference.type_of(variable, self.obstacles, variable in root.body.needs):
                self.types[variable] = type
            yield None
        if self.sources:
            for handle in self.unknown:
                self.obstacles.unknown(handle)
                yield None
            self.obstacles.clashes({variable: list(handles) for variable, handles in self._made.items()})
            self._check_devices()
            self._check_suspects(root)

    def _check_devices(self) -> None:
        """One name must mean one variable throughout the run."""
        placements = Placements(self.chunk, self.function, {function for function, _ in self.invocations})
        for variable, handles in self._made.items():
            if variable not in self.sources or variable.identity is Identity.LOCAL or variable.family != VARIABLE:
                continue
            devices = placements.of(variable, handles) if self._has_placed_calls else {variable.device}
            if not is_one_device(devices):
                self.obstacles.scattered(variable)
            elif devices - {variable.device}:
                [self.devices[variable]] = devices

    def _check_suspects(self, root: Invocation) -> None:
        """Other code may hold any variable but a local one. It matters only if the function reads or writes that."""
        exposed = (each for each in self.sources if each in root.body.needs or each in root.body.writes)
        if self.suspects and (variable := next(exposed, None)):
            for op, why in unproved(self.suspects, self.aliases, {function for function, _ in self.invocations}):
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
            makers = self.aliases.makers(variable) if variable.identity is not Identity.ARGUMENT else ()
            is_wanted = self._only is None or variable in self._only
            is_chosen = self.reached[variable] = is_wanted and is_promotable(variable, makers)
        return is_chosen

    def _invocation(self, function: Op, binding: dict[Value, Held], caller: Op) -> Task[Invocation]:
        arguments = function.regions[0].arguments
        key = function, tuple(binding.get(each, _NONE) for each in arguments) if binding else ()
        if invocation := self.invocations.get(key):
            if invocation.is_open:
                invocation.recursions.append(caller)
            return invocation
        invocation = Invocation(function, binding)
        if len(self.invocations) >= _MOST_INVOCATIONS and binding:
            self.obstacles.control(self.function, "its callees would need too many copies")
            return invocation
        self.invocations[key] = invocation
        for argument, held in binding.items():
            self._name(argument, held, invocation)
        invocation.body.is_touched = bool(binding)
        yield self._walk(invocation.body)
        self._close(invocation.body)
        invocation.is_open = False
        for op in invocation.recursions if invocation.body.is_touched else ():
            self.obstacles.control(op, f"@{symbol_name(function)} calls itself")
            self.involved.add(op)
        return invocation

    def _walk(self, body: Body) -> Task[None]:
        held, region = body.invocation.held, body.region
        self.bodies.append(body)
        for label in region.labels:
            body.is_touched |= self._define(label.arguments, body.invocation)
        is_clear = held.keys().isdisjoint
        for count, op in enumerate(region.items if self._visited is None else self._visited.get(region, ())):
            if not count % 32:
                yield None
            if not isinstance(op, Op):
                continue
            form = op.form
            if (form.references or reach_of(form) is not Reach.OPERANDS) and (why := unseen_code(op)):
                self.suspects[op] = why
                body.invocation.is_idle = False
            if has_handles := mentions_resources(form) or not is_clear(op.operands):
                body.invocation.is_idle = False
            if form.region_ends or form.references:
                yield self._nest(op, body)
            elif has_handles and not form.fault:
                self._step(op, body)
        if body.is_touched and graphs.is_graph(region.op):
            self.fetches.check(body, self.obstacles)

    def _define(self, values: Iterable[Value], invocation: Invocation) -> bool:
        """Notes which of some values are promoted handles. Says whether any is."""
        found = False
        for value in values:
            if value not in self.aliases.handles:
                continue
            invocation.is_idle = False
            if held := self._held(value, invocation):
                invocation.held[value], found = held, True
                self._name(value, held, invocation)
        return found

    def _name(self, value: Value, held: Held, invocation: Invocation) -> None:
        for variable in held if len(held) == 1 else ():
            invocation.names.setdefault(variable, value)
            self._inference.see_handle(variable, value, is_source=False)

    def _held(self, value: Value, invocation: Invocation, passed_by: Op | None = None) -> Held:
        chosen, others = set[Variable](), set[Variable]()
        for term in self.aliases.terms(value, passed_by):
            if isinstance(term, Value):
                if term in invocation.held:
                    chosen |= invocation.held[term]
                else:
                    others.add(Variable(Identity.ARGUMENT, key=term))
            elif term is UNKNOWN:
                if not passed_by:
                    self.unknown.append(value)
            else:
                (chosen if self._is_chosen(term) else others).add(term)
                if term.identity is Identity.LOCAL and term in chosen and not passed_by:
                    self._check_local(term, value, invocation)
        if chosen and others:
            shown = frozenset([min(chosen, key=str), min(others, key=str)])
            self.obstacles.several(passed_by or value, value, shown, ", and only one of them is being promoted")
        return frozenset(chosen)

    def _check_local(self, variable: Variable, value: Value, invocation: Invocation) -> None:
        if value.op and isinstance(variable.key, Value) and function_of(variable.key) is not invocation.function:
            self.obstacles.control(value.op, f"it gives {variable}, which is a new one on each call", [variable])

    def _step(self, op: Op, body: Body) -> None:
        """An op without regions or callees."""
        invocation, operands, how = body.invocation, flow.data_operands(op), decomposition_of(op)
        is_clear = invocation.held.keys().isdisjoint
        for operand in untyped_handles(op):
            if operand not in self.aliases.handles:
                self.unknown.append(operand)
                self.involved.add(op)
        if how and is_clear(operands[how.handles :]):
            if not is_clear(operands):
                self._access(op, how, body)
            return
        made = made_variable(op.results[0]) if op.results and is_resource_value(op.results[0]) else None
        if made and self._admit(made, op.results[0]) and made.identity is Identity.LOCAL:
            body.locals.add(made)
        if not self._define(op.results, invocation) and is_clear(operands):
            return
        body.is_touched = True
        self.involved.add(op)
        given, results = (
            [invocation.held.get(each, _NONE) if each else _NONE for each in operands],
            flow.data_results(op),
        )
        is_copy = (view_of(op.form) is not None or passages.control_of(op) is Control.FORWARD) and passages.is_editable(
            op
        )
        is_copy = is_copy and given == [invocation.held.get(each, _NONE) for each in results]
        if (made and len(results) == 1 and not operands) or (is_copy and all(given)):
            body.steps.append(Removal(op))
        elif is_copy:
            body.steps.append(Passage(op, Layout.carrying(given, ()), Layout.carrying(given, ()), []))
        elif not (op.form.definition.has(RETURN_LIKE) and op.parent.items[-1] is op):
            self._block(op, invocation)

    def _access(self, op: Op, how: Decomposition, body: Body) -> None:
        body.is_touched = True
        self.replacements = self.replacements or replacements_for(op.form)
        handles, variables = op.operands[: how.handles], list[Variable | None]()
        for handle in handles:
            held = body.invocation.held.get(handle, _NONE) if handle else _NONE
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

    def _block(self, op: Op, invocation: Invocation) -> None:
        """Refuses an op that is given promoted handles, or gives them."""
        handles = [each for each in op.operands if each and each in invocation.held]
        for handle in handles:
            self.obstacles.user(op, handle, invocation.held[handle] & self.sources.keys())
        if not any(invocation.held[handle] & self.sources.keys() for handle in handles):
            self.obstacles.control(op, "it is not known how to rewrite it")

    def _nest(self, op: Op, body: Body) -> Task[None]:
        """An op with regions or callees, or any other that names a symbol."""
        invocation, bodies = body.invocation, list[Body]()
        callees = flow.callees(op) if flow.bodies(op) is not None else []
        functions = [each for each in callees or mentioned_functions(op) if each and body_of(each)]
        if not functions and not op.regions:
            if not op.form.fault:
                self._step(op, body)
            return
        self._has_placed_calls |= bool(functions) and device_of(op) != UNPLACED
        for function in functions:
            arguments = [each for each in function.regions[0].arguments if callees and is_resource_value(each)]
            binding = {each: held for each in arguments if (held := self._held(each, invocation, op))}
            callee: Invocation = yield self._invocation(function, binding, op)
            bodies.append(callee.body)
            invocation.is_idle &= callee.is_idle and not callee.is_open
        for region in op.regions:
            bodies.append(inner := Body(region, invocation))
            inner.is_touched = self._define(region.parameters, invocation)
            yield self._walk(inner)
            if passages.control_of(op) is Control.INLINE:
                body.locals |= inner.locals
            else:
                self._close(inner)
        has_handles = self._define(op.results, invocation) or not invocation.held.keys().isdisjoint(op.operands)
        if not has_handles and not any(each.is_touched for each in bodies):
            if functions:
                self.plain_calls.add(op)
            return
        body.is_touched = True
        self.involved.add(op)
        if op.form.fault or None in op.operands:
            return
        passage = passages.lift(op, bodies, body)
        if isinstance(passage, Passage):
            body.steps.append(passage)
        elif not passages.is_editable(op) and not invocation.held.keys().isdisjoint(op.operands):
            self._block(op, invocation)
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

    def _leave_root(self, root: Invocation) -> None:
        last = root.body.region.items[-1]
        if isinstance(last, Op) and not root.held.keys().isdisjoint(last.operands):
            self._block(last, root)
        root.body.locals.update(
            each for each in (*root.body.needs, *root.body.writes) if each.identity is Identity.LOCAL
        )
        self._close(root.body)
        reached = {function for function, _ in self.invocations}
        for user, _ in self.chunk.symbols.uses(self.function) if root.body.is_touched else ():
            if (caller := enclosing_function(user)) is None:
                self.obstacles.control(user, f"it relies on the signature of @{symbol_name(self.function)}")
            elif caller in reached:
                self.obstacles.control(user, f"@{symbol_name(self.function)} calls itself")


def untyped_handles(op: Op) -> list[Value]:
    """The operands that only this op's own types show to be handles."""
    types = op.form.operand_types
    return [
        each
        for at, each in enumerate(op.operands)
        if each and each.type is None and is_resource(types[at], op.form.registry)
    ]


def is_promotable(variable: Variable, makers: Sequence[Value]) -> bool:
    """Tables and the like are no variables, and TensorFlow marks those that must stay."""
    forms = (maker.owner.form for maker in makers if maker.op)
    stays = any("_is_initialized" in form.text and form.attribute_text("_is_initialized") == "false" for form in forms)
    return variable.family.is_variable and not stays
