"""Cuts that shorten lists: the arguments and results of functions and their calls, and those of other ops."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..definitions.traits import CALLS_SYMBOL
from ..extraction.values import rename_uses, result_list
from ..ir.functions import body_of, is_function
from ..ir.nodes import Label, Op, Token, Value
from ..lexical import flatten, group_end
from ..syntax.buffer import TextEdit
from ..syntax.type_clause import skip_blanks
from .draft import Cut, Draft
from .signatures import function_type_end, label_edit, listed, signature_of, without


class Slot(NamedTuple):
    """An argument, operand or result, by its number."""

    op: Op
    number: int


def _by_op(slots: Sequence[Slot]) -> dict[Op, set[int]]:
    found: dict[Op, set[int]] = {}
    for op, number in slots:
        found.setdefault(op, set()).add(number)
    return found


def _callers(draft: Draft, function: Op) -> list[Op]:
    return [user for user, _ in draft.chunk_of(function).symbols.uses(function)]


def _unused_arguments(draft: Draft) -> Iterator[list[Slot]]:
    found = []
    for function in filter(is_function, draft.ops):
        if signature := signature_of(function):
            body = body_of(function)
            numbers = range(len(signature.inputs))
            found += [Slot(function, number) for number in numbers if not body or not body.arguments[number].users]
    yield found


def _drop_arguments(draft: Draft, slots: Sequence[Slot]) -> Iterator[TextEdit]:
    for function, numbers in _by_op(slots).items():
        if signature := signature_of(function):
            signature.dropped_arguments = numbers
            yield from signature.edits({}, draft.chunk_of(function))
            for call in _callers(draft, function):
                if len(call.operands) == len(signature.inputs):
                    yield from _drop_operands_of(call, numbers)


def _unused_results(draft: Draft) -> Iterator[list[Slot]]:
    found = []
    for function in filter(is_function, draft.ops):
        if signature := signature_of(function):
            used = {value.index for call in _callers(draft, function) for value in call.results if value.users}
            found += [Slot(function, number) for number in range(len(signature.results)) if number not in used]
    yield found


def _drop_results(draft: Draft, slots: Sequence[Slot]) -> Iterator[TextEdit]:
    calls: dict[Op, set[int]] = {}
    signatures = []
    for function, numbers in _by_op(slots).items():
        if signature := signature_of(function):
            signature.dropped_results = numbers
            signatures.append(signature)
            calls |= {
                call: numbers for call in _callers(draft, function) if len(call.results) == len(signature.results)
            }
    names: dict[Value, str] = {}
    yield from _drop_results_of(calls, names)
    for signature in signatures:
        yield from signature.edits(names, draft.chunk_of(signature.function))
    yield from _renames(draft, names, {op for signature in signatures for op in signature.returns})


def _renames(draft: Draft, names: dict[Value, str], but: set[Op]) -> Iterator[TextEdit]:
    for user in dict.fromkeys(user for value in names for user in value.users if user not in but):
        yield from rename_uses(user, names, draft.chunk_of(user))


def _types_at(op: Op) -> tuple[int, int, int, int] | None:
    """Where the inputs and the results of the `: (...) -> ...` at an op's end start and end."""
    masked = op.form.mask
    start = skip_blanks(masked, flatten(masked).rfind(":") + 1)
    ends = function_type_end(masked, start)
    return (start, *ends) if ends and ends[1] < ends[2] and not op.form.wrapper else None


def _drop_operands_of(op: Op, numbers: set[int]) -> Iterator[TextEdit]:
    """For an op that is written like a call: `(%a, %b) ... : (A, B) -> R`."""
    form = op.form
    start = form.mask.find("(", form.name_end)
    if not (at := _types_at(op)) or not 0 <= start < at[0]:
        return
    end, types = group_end(form.mask, start), listed(form.text[at[0] : at[1]])
    if listed(form.text[start:end]) == ["%"] * len(op.operands) and len(types) == len(op.operands):
        names = [op.names[slot] for slot in form.operand_slots]
        yield TextEdit(Token(op, start, end).span, f"({', '.join(without(names, numbers))})")
        yield TextEdit(Token(op, at[0], at[1]).span, f"({', '.join(without(types, numbers))})")


def _drop_results_of(ops: dict[Op, set[int]], names: dict[Value, str]) -> Iterator[TextEdit]:
    """Adds to `names` the new names of the results that stay."""
    for op, numbers in ops.items():
        if not (at := _types_at(op)):
            continue
        yield TextEdit(Token(op, at[2], at[3]).span, result_list(without(listed(op.form.text[at[2] : at[3]]), numbers)))
        if op.form.groups:
            group, kept = op.names[0], without(op.results, numbers)
            names |= {value: f"{group}#{index}" if len(kept) > 1 else group for index, value in enumerate(kept)}
            head = f"{group}:{len(kept)} = " if len(kept) > 1 else f"{group} = " if kept else ""
            yield TextEdit(Token(op, 0, op.form.name_start).span, head)


def _is_variadic(op: Op, count: int) -> bool:
    """Without a definition, only the length of a list suggests that it may be shorter."""
    return op.form.generic and not op.form.fault and not op.form.successors and count > 2


def _spare_results(draft: Draft) -> Iterator[list[Slot]]:
    ops = (op for op in draft.ops if _is_variadic(op, len(op.results)))
    yield [Slot(op, value.index) for op in ops for value in op.results if not value.users]


def _drop_spare_results(draft: Draft, slots: Sequence[Slot]) -> Iterator[TextEdit]:
    names: dict[Value, str] = {}
    yield from _drop_results_of(_by_op(slots), names)
    yield from _renames(draft, names, set())


def _operands(draft: Draft) -> Iterator[list[Slot]]:
    ops = (op for op in draft.ops if _is_variadic(op, len(op.operands)) and not op.form.definition.has(CALLS_SYMBOL))
    yield [Slot(op, number) for op in ops if not _is_return(op) for number in range(len(op.operands))]


def _is_return(op: Op) -> bool:
    return bool(op.parent.op and is_function(op.parent.op) and op is op.parent.items[-1])


def _drop_operands(draft: Draft, slots: Sequence[Slot]) -> Iterator[TextEdit]:
    for op, numbers in _by_op(slots).items():
        yield from _drop_operands_of(op, numbers)


def _block_arguments(draft: Draft) -> Iterator[list[tuple[Label, int]]]:
    ops = (op for op in draft.ops if op.regions and not is_function(op))
    labels = (label for op in ops for region in op.regions for label in region.labels[:1])
    long = (label for label in labels if label.parent.op and _is_variadic(label.parent.op, len(label.arguments)))
    yield [(label, value.index) for label in long for value in label.arguments if not value.users]


def _drop_block_arguments(draft: Draft, arguments: Sequence[tuple[Label, int]]) -> Iterator[TextEdit]:
    for label in dict.fromkeys(label for label, _ in arguments):
        yield label_edit(label, {number for each, number in arguments if each is label})


ARGUMENTS = Cut("unused arguments", _unused_arguments, _drop_arguments)
RESULTS = Cut("unused results", _unused_results, _drop_results)
OP_RESULTS = Cut("unused results", _spare_results, _drop_spare_results)
OPERANDS = Cut("operands", _operands, _drop_operands)
BLOCK_ARGUMENTS = Cut("unused arguments", _block_arguments, _drop_block_arguments)
