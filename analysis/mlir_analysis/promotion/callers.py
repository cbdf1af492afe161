"""Keeps the callers of the promoted function working: they now read its variables before, and write them after."""

from ..analyses.aliases import UNKNOWN, Kind, Variable
from ..definitions.control_flow import Control
from ..dialects.tf.devices import device_of, written_device
from ..dialects.tf.resources import VARIABLE
from ..dialects.tf.types import is_resource
from ..ir import flow
from ..ir.nodes import Op
from . import passages
from .builder import Builder, NewOp
from .entry import Entry
from .function_text import FunctionText, stem
from .operations import rearrange_op
from .plan import Plan
from .steps import Frame


def can_adapt(call: Op, plan: Plan, root: Frame, entry: Entry) -> bool:
    """Any other user is given a copy of the function as it was."""
    is_plain = passages.control_of(call) is Control.CALL and passages.is_editable(call) and not call.form.wrapper
    if not is_plain or flow.callees(call) != [root.function] or passages.is_sharded(call):
        return False
    if (len(call.operands), len(call.results)) != (entry.inputs.size, entry.outputs.size):
        return False
    # Reading a variable that the function may not read fails if it has no value yet.
    variables = entry.inputs.variables
    if len(set(variables)) < len(variables) or any(each not in root.body.surely_read for each in variables):
        return False
    if not all(_can_name(variable, call, plan) for variable in plan.sources):
        return False
    # The function was promoted on the promise that its variables are all different.
    made = {each: is_chosen for each, is_chosen in plan.reached.items() if each.kind is not Kind.ARGUMENT}
    for operand, argument in zip(call.operands, root.body.region.arguments, strict=True):
        is_chosen = argument in root.held
        if is_chosen and not (operand and is_resource(operand.type)):
            return False
        for origin in plan.aliases.origins(operand) if operand and operand in plan.aliases.handles else ():
            alike = (each for each in (origin, *plan.aliases.lookalikes(origin)) if each in made)
            if origin is UNKNOWN or any(is_chosen or made[each] for each in alike):
                return False
            made[origin] = is_chosen
    return True


def _can_name(variable: Variable, call: Op, plan: Plan) -> bool:
    """Whether TensorFlow's ops can reach a variable from beside a call, with a copy of the op that makes its handle."""
    if variable.kind is Kind.UNNAMED or variable.family != VARIABLE:
        return False
    if variable.kind is not Kind.NAMED:
        return True
    is_inherited = variable in plan.devices or variable.device != written_device(plan.sources[variable].owner.form)
    return not is_inherited and not variable.moves_with(device_of(call))


def adapt(call: Op, plan: Plan, entry: Entry, text: FunctionText) -> None:
    """Puts reads before a call and writes after it."""
    ports = entry.inputs.ports
    handles = {
        each: (text.name(call.operands[old]), str(call.form.operand_types[old]))
        for old, each in ports
        if each and old is not None
    }
    bases = {each: stem(handles[each][0] if each in handles else each.name) for each in plan.sources}
    base = ""
    before, after = Builder(call, lambda _: text.fresh(base)), Builder(call, str)
    for variable in dict.fromkeys([*entry.inputs.variables, *entry.outputs.variables]):
        if variable not in handles:
            source = plan.sources[variable]
            form = source.owner.form
            before.ops.append(NewOp(text.fresh(bases[variable]), form.text[form.name_start :]))
            handles[variable] = before.ops[-1].result, str(source.type)
    values: dict[Variable, str] = {}
    for variable in entry.inputs.variables:
        base = bases[variable]
        values[variable] = before.write("ReadVariableOp", [handles[variable]], str(plan.types[variable]), [])
    line_break = text.line_break(call)
    text.insert(call.position, "".join(f"{name} = {op}{line_break}" for name, op in before.ops))
    for variable, name in text.rearrange_results(call, entry.outputs, bases).items():
        after.write("AssignVariableOp", [handles[variable], (name, str(plan.types[variable]))], "", [])
    rearrange_op(call, entry.inputs, entry.outputs, values, plan.types, text.edits)
    text.insert(text.after(call), "".join(line_break + op for _, op in after.ops))
