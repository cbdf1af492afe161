"""Which variables go into a call, branch, loop or region, and which come out."""

from collections.abc import Iterable, Sequence

from ..analyses.aliases import Variable
from ..definitions.control_flow import Control
from ..definitions.resources import RETYPABLE
from ..definitions.traits import RETURN_LIKE
from ..ir import flow
from ..ir.nodes import Op, Value
from .graphs import is_graph, is_token
from .steps import Body, Held, Invocation, Layout, Passage

_SHARDINGS = ("input_sharding_configuration", "output_sharding_configuration")


def control_of(op: Op) -> Control | None:
    """How an op runs its bodies, if that is known."""
    how = flow.flow_of(op)
    return how.control if how else None


def is_editable(op: Op) -> bool:
    """Whether we can give an op other operands and results."""
    return op.form.definition.has(RETYPABLE) and flow.bodies(op) is not None


def is_sharded(op: Op) -> bool:
    """Whether it says how each operand and result is split among devices, which we cannot say of a new one."""
    return any(name in op.form.entries for name in _SHARDINGS)


def terminator(body: Body) -> Op | None:
    """The last op of a body, if it is one that passes values out."""
    last = body.region.items[-1] if body.region.items else None
    return last if isinstance(last, Op) and last.form.definition.has(RETURN_LIKE) else None


def lift(op: Op, bodies: list[Body], outer: Body) -> Passage | str:
    """Records in `outer` what the op needs and writes. Gives the reason instead where it cannot be lifted."""
    control, is_call = control_of(op), not op.regions
    if not control or (is_call and not is_editable(op)) or len(bodies) != len(flow.bodies(op) or ()):
        return "it is not known how it runs the code that uses them"
    if any(len(body.region.labels) + isinstance(body.region.items[0], Op) > 1 for body in bodies if body.region.items):
        return "it runs code of several blocks"
    needs = dict.fromkeys(variable for body in bodies for variable in body.needs)
    writes = dict.fromkeys(variable for body in bodies for variable in body.writes)
    # Where a variable may be left alone, its old value has to come out.
    needs |= {each: None for each in writes if control is Control.WHILE or any(each not in it.writes for it in bodies)}
    given, results = _held(flow.passed_operands(op), outer.invocation), _held(flow.data_results(op), outer.invocation)
    if control is Control.WHILE:
        if len(bodies) != 2 or bodies[0].writes:
            return "its condition writes a variable"
        # A region sees the values around it, so only those that change need go round.
        inputs = outputs = Layout.carrying(results, needs if is_call else writes)
    else:
        inputs, outputs = Layout.carrying(given, needs if is_call else ()), Layout.carrying(results, writes)
    if inputs.changes or outputs.changes or any(map(_has_handles_at_ends, bodies)):
        if not is_editable(op) or is_sharded(op):
            return "it is not known how to give it other operands and results"
        if not _agree(control, bodies, given, results):
            return "its operands and results do not match those of the code that it runs"
    outer.record(op, needs, writes, _surely_read(op, bodies))
    return Passage(op, inputs, outputs, bodies)


def _surely_read(op: Op, bodies: list[Body]) -> set[Variable]:
    """The variables whose value the op reads whichever way it goes. A graph may leave out any of its ops."""
    control = control_of(op)
    if control in (Control.CALL, Control.INLINE, Control.WHILE) and not is_graph(op) and bodies:
        return bodies[0].surely_read
    if control is Control.BRANCH and len(bodies) > 1:
        return set.intersection(*(body.surely_read for body in bodies))
    return set()


def _held(values: Iterable[Value | None], invocation: Invocation) -> list[Held]:
    return [invocation.held.get(value, frozenset[Variable]()) if value else frozenset() for value in values]


def _has_handles_at_ends(body: Body) -> bool:
    last = terminator(body)
    return any(_held([*body.region.arguments, *(last.operands if last else ())], body.invocation))


def _agree(control: Control, bodies: list[Body], given: Sequence[Held], results: Sequence[Held]) -> bool:
    """Whether promoted handles stand in the same places on each side of each edge."""

    def places(held: Iterable[Held]) -> list[bool]:
        return [bool(each) for each in held]

    if control is Control.WHILE and places(given) != places(results):
        return False
    for number, body in enumerate(bodies):
        if not (last := terminator(body)) or places(_held(body.region.arguments, body.invocation)) != places(given):
            return False
        data = [each for each in last.operands if not (each and is_token(each.type, last.form))]
        sent = places(_held(data, body.invocation))
        if control is Control.WHILE and number == 0:
            if sent != [False] and (body is body.invocation.body or sent != [False, *places(results)]):
                return False
        elif sent != places(results):
            return False
    return True
