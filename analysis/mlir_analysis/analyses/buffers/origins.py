"""Where buffers come from: allocations, globals and arguments."""

import re

from ...definitions.definition import OpDefinition
from ...definitions.memory import Family, Global, Memory, NoAlias, Storage
from ...ir import flow, symbols
from ...ir.chunk import Chunk
from ...ir.functions import argument_attribute, body_of, enclosing_function, functions_in
from ...ir.memory import mentioned_memory
from ...ir.named_values import result_declarations
from ...ir.nodes import Op, Value
from ...lexical import IDENTIFIER
from ...syntax.form import Form
from ...syntax.per_form import per_form
from ..aliases.variables import Identity, Variable
from ..census import Census

GIVEN = Family("buffer")
HEAP = Family("heap buffer")
STACK = Family("stack buffer")
SCOPED = Family("scratch buffer")
GLOBAL = Family("global")
CONSTANT = Family("constant global")

_FAMILIES = {Storage.HEAP: HEAP, Storage.STACK: STACK, Storage.SCOPED: SCOPED}
_WORD = re.compile(IDENTIFIER)  # `constant`, `llvm.noalias`


def given_buffer(parameter: Value) -> Variable:
    """What a function's argument refers to when the function is called from outside."""
    return Variable(Identity.ARGUMENT, family=GIVEN, key=parameter)


def made_buffer(result: Value) -> Variable | None:
    """The buffer that an allocation makes, or the global that an op names. None for any other value."""
    if not (op := result.op) or not (storage := storage_of(op.form)):
        return None
    if storage is not Storage.GLOBAL:
        return Variable(Identity.LOCAL, family=_FAMILIES[storage], key=result)
    if not op.form.references:
        return None
    target = global_of(op)
    family = CONSTANT if target and _is_constant(target.form) else GLOBAL
    return Variable(Identity.GLOBAL, op.form.references[0][-1].name, family=family, key=target and target.parent)


def global_of(op: Op) -> Op | None:
    """The definition of the global whose address an op gives."""
    return symbols.resolve(op.form.references[0], op) if op.form.references else None


@per_form
def storage_of(form: Form) -> Storage | None:
    """Where the buffer that an op gives lies. None for an op that is not known to give a buffer of its own."""
    if form.fault:
        return None
    if storage := form.definition.interface(Storage):
        return storage
    declared = [each for each in result_declarations(form) if each and each.effects]
    effects = [effect for each in declared for effect in each.effects if effect.kind == "allocate"]
    if len(form.result_types) != 1 or not effects:
        return None
    # TableGen does not say whether anyone has to free it.
    return Storage.STACK if "AutomaticAllocationScope" in effects[0].resource else Storage.SCOPED


@per_form
def _is_constant(form: Form) -> bool:
    if not (how := form.definition.interface(Global)) or not form.symbol:
        return False
    if form.generic:
        return form.attribute(how.constant) is True
    return how.constant in _WORD.findall(form.mask, form.name_end, form.symbol.start)


def is_unshared(parameter: Value) -> bool:
    """Whether an argument's attributes promise that nothing else refers to its memory."""
    function = parameter.region.op
    keys = _promises(function.form) if function else ()
    return any(argument_attribute(parameter, key) not in (None, False) for key in keys)


@per_form
def _promises(form: Form) -> list[str]:
    words = set(_WORD.findall(form.text))
    return [word for word in words if "." in word and form.registry.attribute_interface(word, NoAlias) is not None]


def allocating_functions(chunk: Chunk) -> list[Op]:
    """The functions that allocate a buffer, or call one that does, in the order of the text."""
    first = next(chunk.body.walk_ops(), None)
    names = chunk.solved(Census).op_names
    if not first or not any(_may_allocate(first.form.registry.op(name)) for name in names):
        return []
    functions = [each for each in functions_in(chunk.body) if body_of(each)]
    pending = [each for each in functions if any(map(_allocates, each.regions[0].walk_ops()))]
    found = set(pending)
    while pending:
        callers = (enclosing_function(op) for op, _ in chunk.symbols.uses(pending.pop()) if flow.flow_of(op))
        new = {each for each in callers if each} - found
        found |= new
        pending += new
    return [each for each in functions if each in found]


def _may_allocate(definition: OpDefinition) -> bool:
    effects = (effect for result in definition.declaration.results for effect in result.effects)
    return bool(definition.interface(Storage)) or any(effect.kind == "allocate" for effect in effects)


def _allocates(op: Op) -> bool:
    return Memory.BUFFER in mentioned_memory(op.form) and storage_of(op.form) not in (None, Storage.GLOBAL)
