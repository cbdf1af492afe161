"""A user's folders and an installed LLVM as sources of a registry, each trusted as far as it deserves."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from ..declarations import Problem
from ..sources import Origin, Source
from .loading import Definitions, Library, Progress, load
from .sources import has_mlir_files, read_folders


class Project(NamedTuple):
    """The definitions of the user's folders, and those of the LLVM whose files they include. It pickles cheaply."""

    own: Definitions | None
    """None if the folders hold no `.td` file."""
    system: Definitions | None
    """None if no LLVM was found, or the folders hold their own."""

    @property
    def fingerprint(self) -> str:
        """Changes whenever any of the files does. It is empty if they define nothing."""
        return "".join(definitions.fingerprint for definitions in (self.own, self.system) if definitions)

    @property
    def problems(self) -> list[Problem]:
        """What could not be read in the user's own files."""
        return [] if self.own is None else self.own.problems

    def sources(self) -> list[Source]:
        """For `Registry.with_sources`, the nearest first."""
        loaded = (Origin.USER, self.own), (Origin.SYSTEM, self.system)
        return [Source(origin, definitions, definitions.get) for origin, definitions in loaded if definitions]


def load_project(
    folders: Iterable[str | os.PathLike[str]], llvm: str | None, progress: Progress | None = None
) -> Project:
    """Reads the user's folders. `llvm` has a cache entry of its own, which every project shares and no save touches."""
    roots = list(dict.fromkeys(map(os.path.abspath, folders)))
    found = read_folders(roots)
    library = Library(llvm, load([llvm], progress)) if llvm and not has_mlir_files(found) else None
    own = load(roots, progress, found=found, library=library) if found else None
    return Project(own, library.definitions if library else None)
