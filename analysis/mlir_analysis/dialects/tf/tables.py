"""Tables by op name."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


def by_full_name(dialect: str, table: Mapping[str, T]) -> dict[str, T]:
    return {f"{dialect}.{name}": entry for names, entry in table.items() for name in names.split()}
