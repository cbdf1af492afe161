"""Evaluates expressions."""

import re
from collections.abc import Callable
from dataclasses import replace

from .grammar import ParseError, parse
from .nodes import Expression, Instance, Name, Operation, Unparsed
from .operators import OPERATORS, text_of
from .scopes import NOT_FOUND, Lazy, Scope
from .values import Dag, EvaluationError, Missing, Value

_PLAIN_TYPES = {"string": str, "code": str, "int": int, "bit": int, "bits": int, "list": tuple, "dag": Dag}


def evaluate(expression: Expression, scope: Scope) -> Value:
    """The value of an expression. Raises `EvaluationError`."""
    if isinstance(expression, Name):
        value = scope.local(expression.text)
        if value is NOT_FOUND:
            value = scope.module.find("value", expression.text)
            if value is None:
                raise EvaluationError(f"'{expression.text}' is not defined")
            if isinstance(value, Lazy):
                value = value.get()
        if isinstance(value, Missing):
            raise EvaluationError(value.reason)
        return value
    if not isinstance(expression, tuple):
        return expression
    scope.module.program.budget.spend(1)
    if isinstance(expression, Operation):
        return _operate(expression, scope)
    if isinstance(expression, Instance):
        arguments = tuple((key, evaluate_or_missing(each, scope)) for key, each in expression.arguments)
        return scope.module.instantiate(expression.name, arguments)
    return evaluate(_parsed(expression, scope.module.program.parsed), scope)


def evaluate_or_missing(expression: Expression, scope: Scope) -> Value:
    """The value of an expression, or a `Missing` that says why there is none."""
    try:
        return evaluate(expression, scope)
    except EvaluationError as error:
        return Missing(str(error), expression.text if isinstance(expression, Name) else "")


def evaluate_name(expression: Expression, scope: Scope) -> str:
    """The text of a record's name, or of what follows `#`. There a word that is no local name stands for itself."""
    if isinstance(expression, Name) and scope.local(expression.text) is NOT_FOUND:
        return expression.text
    if isinstance(expression, Operation) and expression.operator == "#":
        return "".join(evaluate_name(part, scope) for part in expression.operands)
    value = evaluate(expression, scope)
    if isinstance(value, tuple | Dag):
        raise EvaluationError("a list or a dag cannot be part of a name")
    return text_of(value)


def _parsed(text: Unparsed, known: dict[Unparsed, Expression]) -> Expression:
    if text not in known:
        try:
            known[text] = parse(text.tokens, "value")
        except ParseError as error:
            raise EvaluationError(f"syntax error at '{(*text.tokens, ';')[error.index][:40]}'") from None
    return known[text]


def _operate(operation: Operation, scope: Scope) -> Value:
    name, operands = operation.operator, operation.operands
    try:
        if name in _FORMS:
            value = _FORMS[name](scope, *operands)
        elif name in _TYPED:
            value = _TYPED[name](scope, _meaning(operation.type, scope), *[evaluate(each, scope) for each in operands])
        elif name in OPERATORS:
            value = OPERATORS[name](*[evaluate(each, scope) for each in operands])
        else:
            raise EvaluationError(f"'{name}' is not an operator")
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, re.error):
        raise EvaluationError(f"'{name}' does not apply to its operands") from None
    if name not in (".", "!if", "!cond"):  # These make nothing new.
        scope.module.program.budget.spend_on(value)
    return value


def _paste(scope: Scope, first: Expression, *rest: Expression) -> Value:
    value = evaluate(first, scope)
    if isinstance(value, tuple):
        return value + tuple(item for each in rest for item in evaluate(each, scope))
    return text_of(value) + "".join([evaluate_name(each, scope) for each in rest])


def _dag(scope: Scope, head: Expression, name: str | None, *arguments: Value) -> Dag:
    values = tuple(evaluate_or_missing(each, scope) for each in arguments[::2])
    return Dag(evaluate_or_missing(head, scope), values, arguments[1::2], name)


def _cond(scope: Scope, *clauses: Expression) -> Value:
    for condition, value in zip(clauses[::2], clauses[1::2], strict=True):
        if evaluate(condition, scope):
            return evaluate(value, scope)
    raise EvaluationError("no condition of !cond holds")


def _function(scope: Scope, variable: Name, body: Expression) -> Callable[[Value], Value]:
    return lambda item: evaluate(body, scope.inner({variable.text: item}))


def _foreach(scope: Scope, variable: Name, sequence: Expression, body: Expression) -> Value:
    def apply(item: Value) -> Value:
        scope.module.program.budget.spend(1)
        return evaluate_or_missing(body, scope.inner({variable.text: item}))

    def apply_to_dag(dag: Dag) -> Dag:
        values = tuple(apply_to_dag(each) if isinstance(each, Dag) else apply(each) for each in dag.values)
        return replace(dag, operator=apply(dag.operator), values=values)

    items = evaluate(sequence, scope)
    return apply_to_dag(items) if isinstance(items, Dag) else tuple(map(apply, items))


def _foldl(scope: Scope, start: Expression, items: Expression, total: Name, variable: Name, body: Expression) -> Value:
    value = evaluate(start, scope)
    for item in evaluate(items, scope):
        value = evaluate(body, scope.inner({total.text: value, variable.text: item}))
    return value


def _meaning(written: str, scope: Scope) -> str:
    """A type without its `<...>`, and after any `deftype`."""
    meaning: str = scope.module.find("type", written, nearby=False) or written
    return meaning.partition("<")[0]


def _isa(_: Scope, wanted: str, value: Value) -> int:
    if wanted in _PLAIN_TYPES:
        return int(isinstance(value, _PLAIN_TYPES[wanted]))
    return int(hasattr(value, "is_a") and value.is_a(wanted))


def _record_named(scope: Scope, name: str, nearby: bool) -> Value:
    # A class in a shared file may ask by name for a record of the file that uses the class.
    return scope.module.program.current.find("value", name, nearby=False) or scope.module.find("value", name, nearby)


def _cast(scope: Scope, wanted: str, value: Value) -> Value:
    if wanted in ("string", "code"):
        return text_of(value)
    if wanted in _PLAIN_TYPES or not isinstance(value, str):
        return value
    if not _isa(scope, wanted, record := _record_named(scope, value, nearby=True)):
        raise EvaluationError(f"no {wanted} is named '{value}'")
    return record


def _instances(scope: Scope, wanted: str, pattern: str = "") -> Value:
    records = (record for module in scope.module.program.current.included() for record in module.records)
    found = (record for record in records if record.is_a(wanted) and re.search(pattern, record.name))
    return tuple(sorted(found, key=lambda record: record.name))


# Operators that choose which of their operands to evaluate, and where.
_FORMS: dict[str, Callable[..., Value]] = {
    "#": _paste,
    "()": _dag,
    "[]": lambda scope, *items: tuple([evaluate_or_missing(item, scope) for item in items]),
    ".": lambda scope, record, name: evaluate(record, scope).field(name),
    "!if": lambda scope, test, yes, no: evaluate(yes if evaluate(test, scope) else no, scope),
    "!cond": _cond,
    "!foreach": _foreach,
    "!foldl": _foldl,
    "!filter": lambda scope, name, items, test: tuple(filter(_function(scope, name, test), evaluate(items, scope))),
    "!sort": lambda scope, name, items, key: tuple(sorted(evaluate(items, scope), key=_function(scope, name, key))),
}
_TYPED: dict[str, Callable[..., Value]] = {
    "!cast": _cast,
    "!isa": _isa,
    "!exists": lambda scope, wanted, name: _isa(scope, wanted, _record_named(scope, name, nearby=False)),
    "!instances": _instances,
}
