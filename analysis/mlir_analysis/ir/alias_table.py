"""A chunk's `!type` and `#attribute` aliases."""

from collections.abc import Iterable, Iterator
from typing import Final

from ..syntax.form import alias_names, expand_aliases
from .nodes import Alias, Formed, Statement

_LONGEST_EXPANSION: Final = 16_384
"""Aliases of aliases can double in length at each step. Longer ones stay as names."""


def alias_uses(statement: Statement) -> Iterator[tuple[str, int]]:
    """Each alias that a statement names, with its offset. A definition names itself too."""
    if isinstance(statement, Alias):
        yield from alias_names(statement.text)
    elif isinstance(statement, Formed):
        yield from statement.form.alias_uses
        start = len(statement.form.text)
        yield from ((name, start + offset) for name, offset in alias_names(statement.trailer))


class AliasTable:
    """The definition of each alias, and the text that it stands for."""

    def __init__(self, aliases: Iterable[Alias]) -> None:
        self.definitions: dict[str, Alias] = {}
        self.duplicates: list[Alias] = []
        self.expansions: dict[str, str] = {}
        """The full text of each alias but the locations."""
        for alias in aliases:
            if self.definitions.setdefault(alias.name, alias) is not alias:
                self.duplicates.append(alias)
            elif not alias.fault and not alias.is_location and len(value := alias.value) <= _LONGEST_EXPANSION:
                growth = sum(len(self.expansions.get(name, "")) for name, _ in alias_names(value))
                if growth <= _LONGEST_EXPANSION:
                    one_line = " ".join(value.split()) if "\n" in value else value
                    self.expansions[alias.name] = expand_aliases(one_line, self.expansions)

    def defines_all_in(self, text: str) -> bool:
        """Whether every alias that a text mentions is defined."""
        return all(name in self.definitions for name, _ in alias_names(text))

    def swap(self, removed: list[Alias], added: list[Alias]) -> bool:
        """Takes in an edit, unless it changes how any other statement reads."""
        if self.duplicates or [alias.name for alias in removed] != [alias.name for alias in added]:
            return False
        for old, new in zip(removed, added, strict=True):
            if not (old.is_location and new.is_location) and (old.text, old.fault) != (new.text, new.fault):
                return False
        self.definitions.update((alias.name, alias) for alias in added)
        return True
