"""Custom forms: which names an op binds and what types it gives, by convention and by table."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from typing import TypeVar

from ..definitions import traits
from ..definitions.op_syntax import OperandOrder
from ..definitions.type_rules import FIRST_OUTPUT, INPUTS, OUTPUTS, UNWRITTEN, WHOLE_CLAUSE
from ..lexical import GROUP, SUFFIX, flatten, group_end, mask, unquote
from .boundaries import dangles
from .conventional_types import conventional_results, elides_type_prefix
from .form import Form, Parameter, Successor, SymbolName
from .scanner import Fault
from .type_clause import NAMED_TYPE, TypeClause, type_end, type_list, type_text

T = TypeVar("T")

_SYMBOL = r'(@(?:[\w$.\-]++|"_*+"))'
_FIRST_SYMBOL = re.compile(rf"[^@%(]*+{_SYMBOL}")
# ` "private" mutable @name`, but not `@outer::@name`.
_LEADING_SYMBOL = re.compile(rf"(?:\s*+(?:\w++|\"_*+\")|)*+\s*+{_SYMBOL}(?!\s*+::)")
# ` private` or ` "private"`
_VISIBILITY = re.compile(r'\s*+"?(?:public|private|nested)\b')
# In the name of an op that uses a symbol: `my.call`, `my.global.load`.
_REFERS = re.compile(r"call|launch|dispatch|store|load|invoke|include|instance|enable|bind|ref$|run$|\.set")
_IS_FUNCTION = re.compile(r"func(?:tion)?$")
_BOUND = re.compile(
    rf"%(?=\s*+(?:loc\s*+{GROUP}\s*+|)?+=(?![=>]))"  # %i = %lower
    r"|(?:\bas|%\s*+->)\s*+%"  # %outer as %inner
    r"|\((?=\s*+%)(?:\s*+%\s*+,?+|)*+\)(?=\s*+(?::\s*+\w++\s*+|)?+(?:=(?![=>])|in\b))"  # (%i, %j) in (...)
)
# `(%, % = %)`, or the `%` of `% in`.
_BARE_LIST = re.compile(r"\((?=\s*+%)(?:\s*+%\s*+(?:=\s*+%\s*+|)?+,?+|)*+\)|%(?=\s++in\s)")
# The `%` of `-> %` or `-> (% as T)`: a result that is an operand again.
_TIED = re.compile(r"(?:->|[,(])\s*+%(?=\s*+(?:as\s|[{,)=]|attributes\b|$))")
_AFTER_LIST = re.compile(r"\]\s*as\s*$")
# `%: i32`, or `% "port": i32`.
_TYPED = re.compile(rf'%\s*+(?:"_*+"\s*+|)?+:\s*+({NAMED_TYPE})?')
# `(%, % :`
_TYPED_GROUP = re.compile(r"\(\s*+((?:%\s*+,\s*+|)*+%)\s*+:")
_BRACES = re.compile(r"\{_++\}")
_SUCCESSOR = re.compile(rf"(\^{SUFFIX})(\s*+\()?")


def read_custom(form: Form, uses: Collection[int]) -> Fault | None:
    """Fills in what follows the op's bare name. `uses` are ambiguous slots known to be operands."""
    syntax = form.syntax
    _read_symbol(form)
    if form.region_ends or form.symbol:
        _read_parameters(form, uses)
    bound = {parameter.slot for parameter in form.parameters}
    slots = [slot for slot in form.operand_slots if slot not in bound]
    if syntax.order is OperandOrder.LISTS_FIRST:
        slots.sort(
            key=lambda slot: (
                form.mask.rfind("[", 0, form.name_offsets[slot]) <= form.mask.rfind("]", 0, form.name_offsets[slot])
            )
        )
    form.operand_slots = tuple(_firsts_then_seconds(slots) if syntax.order is OperandOrder.PAIRS else slots)
    form.operand_types = (None,) * len(slots)
    if slots and (form.symbol or not form.is_known):
        form.repeats = _repeats(form).intersection(slots)
    if "^" in form.text:
        form.successors = tuple(_successors(form))
    if form.definition.is_function:
        return None if form.symbol else Fault("syntax-op", "Expected the function's `@name`")
    clause = TypeClause(form)
    _read_result_types(form, clause)
    _read_operand_types(form, clause)
    if syntax.arguments.types:
        types = clause.apply(syntax.arguments.types, len(form.parameters))
        pairs = zip(form.parameters, types, strict=True)
        form.parameters = tuple(each.with_type(each.type or given) for each, given in pairs)
    if form.is_known and dangles(form.mask):
        return Fault("syntax-op", "The op is unfinished", len(form.text) - 1)
    lacks_types = INPUTS in syntax.operands[:1] and slots and ":" not in form.mask
    if lacks_types or (syntax.needs_type and not (clause.inputs or clause.outputs is not None)):
        return Fault("syntax-op", "Expected `:` and the op's type", len(form.text))
    return None


def read_label(form: Form) -> Fault | None:
    """Fills in the arguments of `^name(%a: T):`."""
    form.parameters = tuple(_typed_parameters(form, 0))
    form.operand_slots = ()
    if len(form.parameters) < len(form.name_offsets) or not all(parameter.type for parameter in form.parameters):
        typed = {parameter.slot: parameter for parameter in form.parameters}
        form.parameters = tuple(typed.get(slot, Parameter(slot, 0, None, -1)) for slot in range(len(form.name_offsets)))
        return Fault("syntax-type", "Expected `%name: type` for each of the block's arguments")
    return None if form.text.endswith(":") else Fault("syntax-op", "Expected `:` after the block's label")


def _firsts_then_seconds(items: list[T]) -> list[T]:
    return items[::2] + items[1::2]


def _read_symbol(form: Form) -> None:
    if "@" not in form.mask:
        return
    if form.has_syntax:
        match = _FIRST_SYMBOL.match(form.mask, form.name_end) if form.definition.is_read_with(traits.SYMBOL) else None
    else:
        match = _LEADING_SYMBOL.match(form.mask, form.name_end) if _seems_to_define_symbol(form) else None
    if match:
        start, end = match.span(1)
        form.symbol = SymbolName(unquote(form.text[start + 1 : end]), start, end)


def _seems_to_define_symbol(form: Form) -> bool:
    """For an op of unknown syntax. Its traits decide, and failing those its visibility or its name."""
    if form.groups:
        return False
    if form.definition.is_read_with(traits.SYMBOL):
        return True
    if form.definition.is_read_with(traits.SYMBOL_USER):
        return False
    return bool(_VISIBILITY.match(form.text, form.name_end)) or not _REFERS.search(form.name)


def _slots(form: Form, start: int, end: int) -> range:
    return range(bisect_left(form.name_offsets, start), bisect_left(form.name_offsets, end))


def _typed_parameters(form: Form, start: int) -> list[Parameter]:
    name_offsets, region_ends, masked = form.name_offsets, form.region_ends, form.mask
    parameters, slot = [], 0
    for match in _TYPED.finditer(masked, start):
        offset = match.start()
        while slot < len(name_offsets) and name_offsets[slot] < offset:
            slot += 1
        if slot == len(name_offsets) or name_offsets[slot] != offset:
            continue
        first, end = match.span(1)
        if end < 0:
            first = match.end()
            end = type_end(masked, first)
        type = type_text(form, first, end) if end > 0 else None
        region = bisect_right(region_ends, offset) if region_ends and region_ends[0] <= offset else 0
        parameters.append(Parameter(slot, region, type, end))
    return parameters


def _read_parameters(form: Form, uses: Collection[int]) -> None:
    syntax, masked = form.syntax, form.mask
    end = form.region_ends[-1] if form.region_ends else len(masked)
    is_function = form.definition.is_function or bool(form.symbol and _IS_FUNCTION.search(form.name))
    typed = {each.slot: each for each in _typed_parameters(form, form.name_end) if form.name_offsets[each.slot] < end}
    certain: set[int] = set()
    if is_function or syntax.arguments.are_typed:
        # `%operand : type` may end the header, but a parameter stands in parentheses.
        flat = "" if is_function else flatten(masked)
        certain = {slot for slot in typed if is_function or _in_parentheses(flat, form.name_offsets[slot])}
    if form.region_ends and not is_function:
        certain |= _bound_slots(form, end)
    ambiguous: set[int] = set()
    if not form.has_syntax and not is_function:
        ambiguous = set(typed)
        if form.region_ends:
            for match in _BARE_LIST.finditer(masked, form.name_end, end):
                slots = _slots(form, *match.span())
                ambiguous.update(
                    slot
                    for slot in slots
                    if "=" not in masked[max(match.start(), form.name_offsets[slot - 1]) : form.name_offsets[slot]]
                )
        ambiguous -= certain
        form.ambiguous = tuple(sorted(ambiguous))
    parameters = [
        typed.get(slot) or Parameter(slot, bisect_right(form.region_ends, form.name_offsets[slot]), None, -1)
        for slot in sorted(certain | ambiguous.difference(uses))
    ]
    if syntax.arguments.type_wrapper:
        parameters = [each.with_type(_unwrapped(each.type, syntax.arguments.type_wrapper)) for each in parameters]
    if syntax.order is OperandOrder.LISTS_FIRST:
        parameters.sort(
            key=lambda each: (
                not _AFTER_LIST.search(masked, max(0, form.name_offsets[each.slot] - 16), form.name_offsets[each.slot])
            )
        )
    form.parameters = tuple(_firsts_then_seconds(parameters) if syntax.order is OperandOrder.PAIRS else parameters)


def _bound_slots(form: Form, end: int) -> set[int]:
    bound: set[int] = set()
    for match in _BOUND.finditer(form.mask, form.name_end, end):
        slots = _slots(form, *match.span())
        bound.update(slots if match[0].startswith("(") else slots[-1:])
    return bound


def _unwrapped(type: str | None, wrapper: str) -> str | None:
    return sys.intern(type[len(wrapper) + 1 : -1]) if type and type.startswith(f"{wrapper}<") else None


def _in_parentheses(flat: str, offset: int) -> bool:
    start = flat.rfind("(", 0, offset)
    is_operand = flat[max(0, start - 40) : start].rstrip().endswith(("ins", "outs"))
    return start > flat.rfind(")", 0, offset) and not is_operand


def _repeats(form: Form) -> frozenset[int]:
    if form.symbol:
        return frozenset(form.operand_slots)
    # A header may be written without the region for which it binds names.
    repeats = (
        _bound_slots(form, len(form.mask)) if "=" in form.mask[form.name_end :] and not form.region_ends else set()
    )
    arrow = flatten(form.mask).rfind("->")
    if arrow >= 0 and "::" not in form.mask[arrow:]:
        repeats.update(bisect_left(form.name_offsets, match.end() - 1) for match in _TIED.finditer(form.mask, arrow))
    return frozenset(repeats)


def _successors(form: Form) -> Iterator[Successor]:
    # A table of cases may stand in braces: `{ default: ^a, 0: ^b }`.
    masked = _BRACES.sub(lambda group: f"{{{mask(form.text[group.start() + 1 : group.end() - 1])}}}", form.mask)
    for match in _SUCCESSOR.finditer(masked, form.name_end):
        slots = _slots(form, match.end(), group_end(masked, match.end() - 1) if match[2] else 0)
        first = bisect_left(form.operand_slots, slots.start)
        yield Successor(match[1], match.start(), range(first, first + len(slots)))


def _read_result_types(form: Form, clause: TypeClause) -> None:
    syntax = form.syntax
    extra = (syntax.control_result,) if syntax.control_result else ()
    count = max(0, sum(form.groups) - len(extra))
    if not form.has_syntax:
        types = conventional_results(form, clause, count)
    elif clause.is_function and WHOLE_CLAUSE not in syntax.results and len(clause.outputs or ()) == count + len(extra):
        types, extra = tuple(clause.outputs or ()), ()
    elif syntax.results and (not clause.is_function or syntax.results[0] in (WHOLE_CLAUSE, FIRST_OUTPUT)):
        types = clause.apply(syntax.results, count)
    else:
        types = clause.apply([OUTPUTS], count)
    form.result_types = types + extra if form.groups else ()


def _read_operand_types(form: Form, clause: TypeClause) -> None:
    count, rule = len(form.operand_slots), form.syntax.operands
    if not count or elides_type_prefix(form):
        return
    if rule and (not clause.is_function or (len(rule) == 1 and rule[0] == UNWRITTEN)):
        form.operand_types = clause.apply(rule, count)
    elif clause.is_function and len(clause.inputs) == count:
        form.operand_types = tuple(clause.inputs)
    elif not rule:
        _read_inline_types(form)


def _read_inline_types(form: Form) -> None:
    """Reads `(%a, %b : A, B)`, as in `ins(...)` and after a successor."""
    types: dict[int, str | None] = dict.fromkeys(form.operand_slots)
    for match in _TYPED_GROUP.finditer(form.mask, form.name_end):
        slots = _slots(form, *match.span(1))
        written = type_list(form, match.end(), group_end(form.mask, match.start()) - 1)
        if len(written) == len(slots) and all(slot in types for slot in slots):
            types.update(zip(slots, written, strict=True))
    form.operand_types = tuple(types.values())
