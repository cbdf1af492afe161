"""Keeps the callers of the promoted function working: they now read its variables before, and write them after."""

from ..analyses.aliases import UNKNOWN, Identity, Variable
from ..analyses.aliases.devices import device_of, written_device
from ..definitions.control_flow import Control
from ..ir import flow
from ..ir.memory import is_resource_value
from ..ir.nodes import Op
from . import passages
from .builder import Builder, NewOp
from .function_text import FunctionText, stem
from .operations import rearrange_op
from .plan import PromotionPlan
from .signature import PromotedSignature
from .steps import Invocation


def can_adapt(call: Op, plan: PromotionPlan, root: Invocation, promoted: PromotedSignature) -> bool:
    """Any other user is given a copy of the function as it was."""
    is_plain = passages.control_of(call) is Control.CALL and passages.is_editable(call) and not call.form.wrapper
    if not is_plain or flow.callees(call) != [root.function] or passages.is_sharded(call):
        return False
    if (len(call.operands), len(call.results)) != (promoted.inputs.size, promoted.outputs.size):
        return False
    if not plan.replacements:
        return False
    # Reading a variable that the function may not read fails if it has no value yet.
    variables = promoted.inputs.variables
    if len(set(variables)) < len(variables) or any(each not in root.body.surely_read for each in variables):
        return False
    if not all(_can_name(variable, call, plan) for variable in plan.sources):
        return False
    # The function was promoted on the promise that its variables are all different.
    made = {each: is_chosen for each, is_chosen in plan.reached.items() if each.identity is not Identity.ARGUMENT}
    for operand, argument in zip(call.operands, root.body.region.arguments, strict=True):
        is_chosen = argument in root.held
        if is_chosen and not (operand and is_resource_value(operand)):
            return False
        for origin in plan.aliases.origins(operand) if operand and operand in plan.aliases.handles else ():
            alike = (each for each in (origin, *plan.aliases.lookalikes(origin)) if each in made)
            if origin is UNKNOWN or any(is_chosen or made[each] for each in alike):
                return False
            made[origin] = is_chosen
    return True


def _can_name(variable: Variable, call: Op, plan: PromotionPlan) -> bool:
    """Whether ops can reach a variable from beside a call, with a copy of the op that makes its handle."""
    if variable.identity is Identity.UNNAMED or not variable.family.is_variable:
        return False
    if variable.identity is not Identity.NAMED:
        return True
    is_inherited = variable in plan.devices or variable.device != written_device(plan.sources[variable].owner.form)
    return not is_inherited and not variable.moves_with(device_of(call))


def adapt(call: Op, plan: PromotionPlan, promoted: PromotedSignature, text: FunctionText) -> None:
    """Puts reads before a call and writes after it."""
    ports = promoted.inputs.ports
    handles = {
        each: (text.name(call.operands[old]), str(call.form.operand_types[old]))
        for old, each in ports
        if each and old is not None
    }
    bases = {each: stem(handles[each][0] if each in handles else each.name) for each in plan.sources}
    base = ""
    ops = plan.replacements
    assert ops, "a call is adapted only if the function reads or writes a variable"
    before, after = Builder(call, lambda _: text.fresh(base), ops), Builder(call, str, ops)
    for variable in dict.fromkeys([*promoted.inputs.variables, *promoted.outputs.variables]):
        if variable not in handles:
            source = plan.sources[variable]
            form = source.owner.form
            before.ops.append(NewOp(text.fresh(bases[variable]), form.text[form.name_start :]))
            handles[variable] = before.ops[-1].result, str(source.type)
    values: dict[Variable, str] = {}
    for variable in promoted.inputs.variables:
        base = bases[variable]
        values[variable] = before.write(ops.read, [handles[variable]], str(plan.types[variable]))
    line_break = text.line_break(call)
    text.insert(call.position, "".join(f"{name} = {op}{line_break}" for name, op in before.ops))
    for variable, name in text.rearrange_results(call, promoted.outputs, bases).items():
        after.write(ops.assign, [handles[variable], (name, str(plan.types[variable]))], "")
    rearrange_op(call, promoted.inputs, promoted.outputs, values, plan.types, text.edits)
    text.insert(text.after(call), "".join(line_break + op for _, op in after.ops))
