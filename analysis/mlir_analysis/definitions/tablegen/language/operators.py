"""The operators that need only the values of their operands. The others are in `evaluation`."""

import operator
import re
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

from .values import Bits, Budget, Dag, EvaluationError, Value


def text_of(value: Value) -> str:
    """A value as `#` and `!cast<string>` write it."""
    if isinstance(value, str | int):
        return str(value)
    if value is None:
        raise EvaluationError("a value is unset")
    return str(value.name)


def set_bits(number: int | None, positions: tuple[int, ...], value: int) -> int:
    """`number` after `let number{positions} = value`."""
    result = number or 0
    for offset, position in enumerate(reversed(positions)):
        result = result & ~(1 << position % 64) | (value >> offset & 1) << position % 64
    return result


def _wrapping(function: Callable[[int, int], int]) -> Callable[..., int]:
    """An operator on any number of 64-bit integers."""
    return lambda *numbers: (reduce(function, map(operator.index, numbers)) + 2**63) % 2**64 - 2**63


def _bounded(count: int) -> int:
    if count > Budget.STEPS:
        raise EvaluationError("a value is too long")
    return count


def _range(first: Value, *rest: int) -> tuple[int, ...]:
    numbers = range(len(first)) if isinstance(first, tuple) else range(first, *rest)
    _bounded(len(numbers))
    return tuple(numbers)


def _flatten(*items: Value) -> tuple[Value, ...]:
    return tuple(each for item in items for each in (item if isinstance(item, tuple) else (item,)))


def _bits(*parts: Value) -> Bits:
    number = width = 0
    for part in _flatten(*parts):
        size = part.width if isinstance(part, Bits) else 1
        number, width = number << size | (part or 0), width + size
        if width > 4096:
            raise EvaluationError("a value has too many bits")
    bits = Bits(number)
    bits.width = width
    return bits


def _substitute(old: Value, new: Value, value: Value) -> Value:
    if not isinstance(value, str) or not isinstance(old, str):
        return new if value == old else value
    _bounded(value.count(old) * len(new))
    return value.replace(old, new) if old else value


def _interleave(items: tuple[Value, ...], separator: str) -> str:
    _bounded(len(items) * len(separator))
    return separator.join(map(text_of, items))


def _concatenate_dags(*dags: Dag) -> Dag:
    head = next((dag for dag in dags if dag.operator is not None), dags[0])
    values = tuple(value for dag in dags for value in dag.values)
    return replace(head, values=values, names=tuple(name for dag in dags for name in dag.names))


def _make_dag(head: Value, values: tuple[Value, ...] | None, names: tuple[str | None, ...] | None) -> Dag:
    blanks = (None,) * len(values or names or ())
    if len(values or blanks) != len(names or blanks):
        raise EvaluationError("!dag needs as many names as values")
    return Dag(head, values or blanks, names or blanks)


def _position(dag: Dag, key: int | str) -> int:
    return dag.names.index(key) if isinstance(key, str) else key


def _with(items: tuple[Value, ...], position: int, item: Value) -> tuple[Value, ...]:
    changed = list(items)
    changed[position] = item
    return tuple(changed)


def _represent(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_represent, value))}]"
    if isinstance(value, Dag):
        pairs = zip(value.values, value.names, strict=True)
        arguments = ", ".join(_represent(each) + (f":${name}" if name else "") for each, name in pairs)
        return f"({_represent(value.operator)} {arguments}".rstrip() + ")"
    return "?" if value is None else f'"{value}"' if isinstance(value, str) else text_of(value)


OPERATORS: dict[str, Any] = {
    "...": lambda first, last: _range(first, last + 1) if first <= last else _range(first, last - 1, -1),
    "ranges": _flatten,
    "{}": _bits,
    "index": lambda items, at: tuple(items[each] for each in at) if isinstance(at, tuple) else items[at],
    "bit-slice": lambda number, positions: _bits(*(number >> position & 1 for position in positions)),
    "!add": _wrapping(operator.add),
    "!sub": _wrapping(operator.sub),
    "!mul": _wrapping(operator.mul),
    "!div": _wrapping(lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)),
    "!and": _wrapping(operator.and_),
    "!or": _wrapping(operator.or_),
    "!xor": _wrapping(operator.xor),
    "!shl": _wrapping(lambda a, b: a << min(b, 64)),
    "!sra": _wrapping(operator.rshift),
    "!srl": _wrapping(lambda a, b: a % 2**64 >> b),
    "!logtwo": lambda number: number.bit_length() - 1,
    "!not": lambda value: int(not value),
    "!eq": lambda a, b: int(a == b),
    "!ne": lambda a, b: int(a != b),
    "!lt": lambda a, b: int(a < b),
    "!le": lambda a, b: int(a <= b),
    "!gt": lambda a, b: int(a > b),
    "!ge": lambda a, b: int(a >= b),
    "!initialized": lambda value: int(value is not None),
    "!repr": _represent,
    "!size": len,
    "!empty": lambda value: int(not len(value)),
    "!strconcat": lambda *texts: "".join(texts),
    "!interleave": _interleave,
    "!subst": _substitute,
    "!substr": lambda text, start, length=None: text[start:][:length],
    "!find": lambda text, part, start=0: text.find(part, start),
    "!match": lambda text, pattern: int(bool(re.search(pattern, text))),
    "!tolower": str.lower,
    "!toupper": str.upper,
    "!head": lambda items: items[0],
    "!tail": lambda items: items[1:],
    "!range": _range,
    "!listconcat": lambda *lists: tuple(item for items in lists for item in items),
    "!listflatten": lambda items: _flatten(*items),
    "!listremove": lambda items, unwanted: tuple(item for item in items if item not in unwanted),
    "!listsplat": lambda item, count: (item,) * _bounded(count),
    "!con": _concatenate_dags,
    "!dag": _make_dag,
    "!getdagop": lambda dag: dag.operator,
    "!getdagopname": lambda dag: dag.name,
    "!getdagarg": lambda dag, key: dag.values[_position(dag, key)],
    "!getdagname": lambda dag, position: dag.names[position],
    "!setdagop": lambda dag, head: replace(dag, operator=head),
    "!setdagopname": lambda dag, name: replace(dag, name=name),
    "!setdagarg": lambda dag, key, value: replace(dag, values=_with(dag.values, _position(dag, key), value)),
    "!setdagname": lambda dag, key, name: replace(dag, names=_with(dag.names, _position(dag, key), name)),
}
OPERATORS["!getop"], OPERATORS["!setop"] = OPERATORS["!getdagop"], OPERATORS["!setdagop"]  # Their old names.
