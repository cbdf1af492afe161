"""Reads fields that may be absent or broken, where a default does no harm."""

import inspect

from ...declarations import SourceLine
from ..language.records import Record
from ..language.values import Dag, EvaluationError, Value


def field(record: Value, name: str) -> Value:
    """The value of a field, or None."""
    try:
        return record.get(name) if isinstance(record, Record) else None
    except EvaluationError:
        return None


def text(record: Value, name: str) -> str:
    """A string field, or ""."""
    value = field(record, name)
    return value.strip() if isinstance(value, str) else ""


def items(record: Value, name: str) -> tuple[Value, ...]:
    """A list field, or an empty list."""
    value = field(record, name)
    return value if isinstance(value, tuple) else ()


def named_values(dag: Value) -> list[tuple[str, Value]]:
    """The arguments of a dag, each with its name or ""."""
    if not isinstance(dag, Dag):
        return []
    return [(name if isinstance(name, str) else "", value) for name, value in zip(dag.names, dag.values, strict=True)]


def is_a(value: Value, name: str) -> bool:
    """Whether a value is a record that derives from a class."""
    return isinstance(value, Record) and value.is_a(name)


def summary(record: Value) -> str:
    """The summary, on one line."""
    return " ".join(text(record, "summary").split())


def description(record: Record) -> str:
    """The description, which is Markdown, without the indentation that it has in the file."""
    value = field(record, "description")
    return inspect.cleandoc(value).strip() if isinstance(value, str) else ""


def def_name(record: Value) -> str:
    """The name of a def, or "" for any other value."""
    return record.name if isinstance(record, Record) and not record.is_anonymous else ""


def location(record: Record) -> SourceLine | None:
    """Where a def is written."""
    return None if record.layout.is_class else SourceLine(record.layout.scope.module.path, record.line)


def cpp_name(namespace: str, name: str) -> str:
    """A C++ name with its namespace, without a leading `::`."""
    return f"{namespace}::{name}".strip(":")


def unqualified(name: str) -> str:
    """A C++ class without its namespace or template arguments."""
    return name.partition("<")[0].rpartition("::")[2].strip()
