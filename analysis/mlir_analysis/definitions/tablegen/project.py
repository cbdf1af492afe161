"""A user's folders and an installed LLVM as sources of a registry, each trusted as far as it deserves."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import TypeVar

from ..declarations import DialectDeclaration, OpDeclaration, Problem, SourceLine, TypeOrAttributeDeclaration
from ..sources import Origin, Source
from .loading import Definitions, Progress, load
from .sources import has_mlir_files, read_folders

Member = TypeVar("Member", OpDeclaration, TypeOrAttributeDeclaration)


class Project:
    """The definitions of the user's folders, read together with the LLVM whose files they include. It pickles."""

    def __init__(self, definitions: Definitions, llvm: str | None) -> None:
        self.definitions = definitions
        self.llvm = llvm
        """The folder of the LLVM that was read besides the user's own, if any."""

    @property
    def problems(self) -> list[Problem]:
        """What could not be read in the user's own files."""
        return [each for each in self.definitions.problems if self._is_users(each.location)]

    def sources(self) -> list[Source]:
        """For `Registry.with_sources`, the nearest first."""
        everything = self.definitions
        if not self.llvm:
            return [Source(Origin.USER, everything, everything.get)]
        users = {name for name in everything if any(map(self._is_users_file, everything.files_of(name)))}
        return [
            Source(Origin.USER, users, cache(self._users_part)),
            Source(
                Origin.SYSTEM,
                {name for name in everything if name not in users or self._is_mixed(name)},
                everything.get,
            ),
        ]

    def _users_part(self, name: str) -> DialectDeclaration:
        """A project may add to a dialect of LLVM's, as many do to `transform`. Only what it adds is its own."""
        dialect = self.definitions[name]
        if not self._is_mixed(name):
            return dialect
        return replace(
            dialect,
            ops=self._users_members(dialect.ops),
            types=self._users_members(dialect.types),
            attributes=self._users_members(dialect.attributes),
            lists_all_ops=False,
            lists_all_types=False,
            lists_all_attributes=False,
        )

    def _users_members(self, members: Mapping[str, Member]) -> dict[str, Member]:
        return {name: member for name, member in members.items() if self._is_users(member.location)}

    def _is_mixed(self, name: str) -> bool:
        return not all(map(self._is_users_file, self.definitions.files_of(name)))

    def _is_users(self, location: SourceLine | None) -> bool:
        return location is not None and self._is_users_file(location.file)

    def _is_users_file(self, path: str) -> bool:
        return not (self.llvm and path.startswith(os.path.join(self.llvm, "")))


def load_project(
    folders: Iterable[str | os.PathLike[str]], llvm: str | None, progress: Progress | None = None
) -> Project:
    """Reads the user's folders, and after them `llvm`, unless they hold MLIR's own files themselves."""
    roots = list(dict.fromkeys(map(os.path.abspath, folders)))
    found = read_folders(roots)
    if not llvm or has_mlir_files(found):
        return Project(load(roots, progress, found=found), None)
    return Project(load([*roots, llvm], progress, found=found | read_folders([llvm])), llvm)
