"""Turns a function's handle-making ops into resource arguments, and leaves its reads and writes as they are."""

from ..analyses.aliases import Aliases, Identity, Variable
from ..analyses.aliases.variables import made_variable
from ..definitions.resources import VARIABLE
from ..ir.chunk import Chunk
from ..ir.diagnostic import Diagnostic, Note
from ..ir.functions import symbol_name
from ..ir.nodes import Op, Value
from ..rewrites.rewrite import Rewrite
from .builder import Builder, Tensor
from .function_text import FunctionText, defined_names
from .headers import Signature, rearrange_function
from .lists import MalformedError
from .obstacles import Obstacles
from .operations import UNCHANGED
from .plan import is_promotable
from .signature import VariableLabels, bound_inputs_last
from .steps import Layout, Port
from .tensor_types import tensor_type


def promote_handles(chunk: Chunk, function: Op) -> Rewrite:
    """Gives a function one new argument for each variable that it names."""
    aliases, handles = chunk.solved(Aliases), dict[Variable, list[Value]]()
    for op in (op for region in function.regions for op in region.walk_ops() if op.results):
        if (
            (variable := made_variable(op.results[0]))
            and variable.identity is not Identity.LOCAL
            and variable.family == VARIABLE
        ):
            handles.setdefault(variable, []).append(op.results[0])
    chosen = {each: made[0] for each, made in handles.items() if is_promotable(each, aliases.makers(each))}
    types = {each: type for each, first in chosen.items() if (type := tensor_type(first.type))}
    if not types:
        return Rewrite()
    if refusals := _refusals(chunk, function, chosen, handles):
        return Rewrite(refusals=refusals)
    text, count = FunctionText(chunk.lines, defined_names(function)), len(function.regions[0].arguments)
    names = {each: text.argument_name(handles[each][0], each, number) for number, each in enumerate(types, count)}
    for variable, name in names.items():
        for handle in handles[variable]:
            assert handle.op
            b = Builder(handle.op, str)
            b.cast(Tensor(name, types[variable]), tensor_type(handle.type) or types[variable])
            if not b.ops:
                text.renames[handle] = name
            text.replace(handle.op, [cast._replace(result=text.own_name(handle)) for cast in b.ops])
    ports = bound_inputs_last(function, [*map(Port, range(count)), *(Port(None, each) for each in types)])
    labels = VariableLabels(function, list(types))
    inputs = Layout(tuple(ports), count)
    signature = Signature(
        inputs, UNCHANGED, names, types, lambda each, _: labels.of(each), labels.of, lambda each: each.name
    )
    try:
        rearrange_function(function, signature, text.edits)
    except MalformedError as error:
        return Rewrite(refusals=[error.refusal])
    return Rewrite(text.finish())


def _refusals(
    chunk: Chunk, function: Op, chosen: dict[Variable, Value], handles: dict[Variable, list[Value]]
) -> list[Diagnostic]:
    obstacles = Obstacles(chunk.solved(Aliases), function, chosen)
    obstacles.clashes(handles)
    for variable in chosen:
        if variable.device.varies:
            obstacles.scattered(variable)
    for user, _ in chunk.symbols.uses(function):
        message = f"@{symbol_name(function)} cannot be given more arguments, since {user.name} relies on those it has"
        obstacles.add("control", message, function, (), [Note("It is named here", user)])
    return obstacles.diagnostics()
