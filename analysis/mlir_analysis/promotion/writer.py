"""Turns a plan without obstacles into text edits, following each variable's latest value through each block."""

from collections.abc import Iterable, Mapping
from typing import cast

from ..analyses.aliases import Identity, Variable
from ..definitions.control_flow import Control
from ..incremental.tasks import Task, finish
from ..ir import flow
from ..ir.functions import enclosing_function
from ..ir.nodes import Op, Region
from ..syntax.buffer import TextEdit
from . import callers, passages
from .builder import Builder, Tensor, no_op
from .function_text import FunctionText, stem
from .graphs import is_graph, waits_through_handles
from .headers import Signature, rearrange_function, rearrange_label
from .operations import UNCHANGED, let_shapes_change, rearrange_op, rearrange_terminator, retarget
from .plan import PromotionPlan
from .signature import OF_HANDLES, PromotedSignature
from .steps import Access, Body, Invocation, Layout, Passage, Port
from .tensor_types import TensorType, tensor_type
from .versions import Versions

Values = dict[Variable, str]
"""The name of each variable's latest value, which always has the variable's own type."""


def write(plan: PromotionPlan, root: Invocation) -> list[TextEdit]:
    """The edits to the promoted function, its callees and its callers."""
    promoted = PromotedSignature(plan, root)
    users = list(dict.fromkeys(user for user, _ in plan.chunk.symbols.uses(root.function)))
    users = users if promoted.inputs.changes or promoted.outputs.changes else []
    others = {user for user in users if not callers.can_adapt(user, plan, root, promoted)}
    writer = _Writer(plan, versions := Versions(plan, keeps_root=bool(others)))
    finish(writer.promoted(root, promoted))
    names = {root.function: versions.copy(root.function, [], "stateful")} if others else {}
    texts: dict[Op, FunctionText] = {}
    for user in users:
        if user in others:
            retarget(user, names, versions.edits)
        elif caller := enclosing_function(user):
            callers.adapt(user, plan, promoted, texts.setdefault(caller, versions.text_for(caller)))
    return versions.edits + [edit for text in texts.values() for edit in text.finish()]


class _Writer:
    def __init__(self, plan: PromotionPlan, versions: Versions) -> None:
        self._types, self._versions = plan.types, versions
        self._written: dict[tuple[Invocation, Layout, Layout], str] = {}

    def promoted(self, root: Invocation, promoted: PromotedSignature) -> Task[None]:
        attributes = promoted.argument_attributes, promoted.result_attributes, promoted.label
        self._versions.edits += yield self._function(
            root, Signature(promoted.inputs, promoted.outputs, {}, {}, *attributes)
        )

    def _callee(self, invocation: Invocation, inputs: Layout, outputs: Layout) -> Task[str]:
        if (key := (invocation, inputs, outputs)) not in self._written:
            signature = Signature(
                inputs, outputs, {}, {}, lambda *_: OF_HANDLES, lambda _: {}, lambda each: _base(invocation, each)[1:]
            )
            self._written[key] = self._versions.place(
                invocation.function, (yield self._function(invocation, signature))
            )
        return self._written[key]

    def _function(self, invocation: Invocation, signature: Signature) -> Task[list[TextEdit]]:
        text, body = self._versions.text_for(invocation.function), invocation.body
        values = _kept_arguments(body.region, signature.inputs)
        for number, (old, variable) in enumerate(signature.inputs.ports):
            if variable and old is None:
                values[variable] = text.argument_name(invocation.names.get(variable), variable, number)
        rearrange_function(invocation.function, signature._replace(names=values, types=self._types), text.edits)
        yield self._body(body, text, values, signature.outputs, 0)
        return text.finish()

    def _body(self, body: Body, text: FunctionText, values: Values, outputs: Layout, first: int) -> Task[None]:
        waits = waits_through_handles(body) if is_graph(body.region.op) else {}
        awaited = {op for each in waits.values() for op in each}
        for step in body.steps:
            if step.op in waits:
                text.waits[step.op] = [text.name(op.results[-1]) for op in waits[step.op]]
            if isinstance(step, Access):
                self._access(step, body.invocation, text, values)
            elif isinstance(step, Passage):
                yield self._passage(step, body.invocation, text, values)
            else:
                text.replace(step.op, [no_op(step.op)] if step.op in awaited else [])
        types: Mapping[Variable, object] = self._types
        if last := passages.terminator(body):
            if last in waits:
                outputs, tokens = _with_tokens(outputs, [text.name(op.results[-1]) for op in waits[last]])
                values, types = values | tokens, self._types | dict.fromkeys(tokens, _token_type(waits[last]))
            rearrange_terminator(last, outputs, first, values, types, text.edits)

    def _access(self, access: Access, invocation: Invocation, text: FunctionText, values: Values) -> None:
        op, how, variables = access
        first = next(each for each in variables if each)
        b, type = Builder(op, lambda best: text.fresh(best or _base(invocation, first))), self._types[first]
        written = [(text.name(each), str(its)) for each, its in zip(op.operands, op.form.operand_types, strict=True)]
        operands = []
        for number, (name, its) in enumerate(written[: len(flow.data_operands(op))]):
            if number >= how.handles:
                operands.append(Tensor(name, tensor_type(its) or type))
            elif variable := variables[number]:
                operands.append(Tensor(values.get(variable, ""), self._types[variable]))
            else:  # Another variable of the same op, which stays a resource.
                operands.append(Tensor(b.write(b.replacements.read, [written[number]], str(type)), type))
        results = how.formula(b, *operands)
        if how.writes:
            for handle, variable, new in zip(written, variables, results, strict=False):
                if variable:
                    values[variable] = b.cast(new, self._types[variable]).name
                else:
                    b.write(b.replacements.assign, [handle, (new.name, str(new.type))], "")
        else:
            # Its users must still wait for what it waited for.
            if (op.form.controls or op in text.waits) and not b.ops:
                b.op(b.replacements.identity, results[0].type, results[0])
            if b.ops:
                b.ops[-1] = b.ops[-1]._replace(result=text.own_name(op.results[0]))
            else:
                text.renames[op.results[0]] = results[0].name
        text.replace(op, b.ops)

    def _passage(self, passage: Passage, invocation: Invocation, text: FunctionText, values: Values) -> Task[None]:
        op, inputs, outputs, bodies = passage
        is_loop, names = passages.control_of(op) is Control.WHILE, dict[Op, str]()
        for number, body in enumerate(bodies):
            last = passages.terminator(body)
            is_condition = is_loop and number == 0
            returns = UNCHANGED if is_condition and not (last and len(last.operands) > 1) else outputs
            if not op.regions:
                names[body.invocation.function] = yield self._callee(body.invocation, inputs, returns)
                continue
            # A loop inside gives a new value even to a variable that it only reads.
            outside = {each: values[each] for each in (*body.needs, *body.writes, *inputs.variables) if each in values}
            added = {each: text.fresh(_base(invocation, each)) for old, each in inputs.ports if each and old is None}
            if inputs.changes:
                rearrange_label(body.region, inputs, added, self._types, text.edits)
            values |= _kept_arguments(body.region, inputs) | added
            yield self._body(body, text, values, returns, int(is_condition))
            values |= outside
        retarget(op, names, text.edits)
        given, types = values, self._types
        if op in text.waits and op.form.generic and not op.form.wrapper:
            inputs, tokens = _with_tokens(
                Layout(tuple(map(Port, range(len(op.operands)))), len(op.operands)), text.waits[op]
            )
            given, types = (
                values | tokens,
                types | dict.fromkeys(tokens, cast(TensorType, op.form.syntax.control_result)),
            )
        elif op in text.waits:
            text.add_waits(op)
        if inputs.changes or outputs.changes:
            rearrange_op(op, inputs, outputs, given, types, text.edits)
        if is_loop and any(each in bodies[1].writes and not self._types[each].is_static for each in outputs.variables):
            let_shapes_change(op, text.edits)
        if outputs.changes:
            values |= text.rearrange_results(op, outputs, {each: _base(invocation, each) for each in outputs.variables})


def _token_type(islands: Iterable[Op]) -> str:
    return next(iter(islands)).form.syntax.control_result


def _with_tokens(layout: Layout, names: list[str]) -> tuple[Layout, Values]:
    """Adds control tokens to a list, as if they were the values of variables."""
    tokens = {Variable(Identity.LOCAL, name=name): name for name in names}
    return layout._replace(ports=(*layout.ports, *(Port(None, each) for each in tokens))), tokens


def _kept_arguments(region: Region, layout: Layout) -> Values:
    """Of two arguments for one variable, the first is used."""
    return {each: region.arguments[old].name for old, each in reversed(layout.ports) if each and old is not None}


def _base(invocation: Invocation, variable: Variable) -> str:
    """What a variable's new values are named after. It comes from the function's own text, so that copies are equal."""
    handle = invocation.names.get(variable)
    return stem(variable.name if not handle or (handle.op and handle.name[1:2].isdigit()) else handle.name)
