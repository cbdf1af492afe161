"""From folders to dialects, through the cache."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from .. import codec
from ..declarations import DialectDeclaration, OpDeclaration, Problem, SourceLine
from .cache import Cache, CacheEntry, CppClasses, packed, unpacked
from .sources import content, digest, read_folders

Progress = Callable[[int, int, str], None]
"""Called before each file is read, with the number done, the number to do and its path. It may raise to give up."""


class Definitions(Mapping[str, DialectDeclaration]):
    """The dialects of some folders, by name. Each is decoded when it is first asked for. It pickles cheaply."""

    def __init__(self, entry: CacheEntry) -> None:
        self.fingerprint: str = digest(entry.header["digest"], *entry.header["outside"].values())
        """Changes whenever any of the files does."""
        self._problems = entry.header["problems"]
        self.files: list[str] = entry.header["files"]
        """Those that were read, but for a library's."""
        self.classes: CppClasses = entry.header["classes"]
        self._texts = dict(zip(entry.header["dialects"], entry.texts, strict=True))
        self._decoded: dict[str, DialectDeclaration] = {}

    def __getitem__(self, name: str) -> DialectDeclaration:
        if name not in self._decoded:
            self._decoded.setdefault(name, codec.decode(unpacked(self._texts[name])))
        return self._decoded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._texts

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def has_same(self, dialect: str, other: "Definitions") -> bool:
        """Whether a dialect is in both, and the same to the letter. It is not decoded for this."""
        return dialect in self and self._texts[dialect] == other._texts.get(dialect)

    def op(self, name: str) -> OpDeclaration | None:
        """An op by its full name. Some dialects have a dot in their own names."""
        prefixes = (name[:index] for index, letter in enumerate(name) if letter == ".")
        return next((self[each].ops[name] for each in prefixes if each in self and name in self[each].ops), None)

    @property
    def problems(self) -> list[Problem]:
        """What could not be read."""
        return [Problem(SourceLine(file, line), message) for file, line, message in self._problems]


class Library(NamedTuple):
    """A folder that is loaded by itself. Other folders include its files, and name its ops and types."""

    folder: str
    definitions: Definitions


def load(
    folders: Iterable[str | os.PathLike[str]],
    progress: Progress | None = None,
    cache_folder: Path | None = None,
    found: dict[str, bytes] | None = None,
    library: Library | None = None,
) -> Definitions:
    """The definitions in all the `.td` files under some folders. Where two define one thing, the earlier folder wins.

    Only files that have changed since the last call, and those that include them, are read. That takes seconds of pure
    Python, so a server calls this in another process. A folder that does not exist is empty.
    `found` is what `read_folders` gives for them, if the caller has that already.
    """
    roots = list(dict.fromkeys(map(os.path.abspath, folders)))
    found = read_folders(roots) if found is None else found
    cache = Cache(cache_folder or user_cache_path("mlir-lens", appauthor=False) / "definitions")
    key = digest("folders", *roots, library.folder if library else "")
    state = digest(
        *(part for pair in found.items() for part in pair), library.definitions.fingerprint if library else ""
    )
    entry = cache.read(key)
    if not (entry and entry.header["digest"] == state and _is_unchanged(entry.header["outside"])):
        entry = _built(roots, found, library, cache, progress or (lambda *_: None))
        entry.header["digest"] = state
        cache.write(key, entry)
        cache.prune()
    return Definitions(entry)


def _is_unchanged(digests: dict[str, str]) -> bool:
    return all(known == ("" if (data := content(path)) is None else digest(data)) for path, known in digests.items())


def _built(
    roots: list[str], found: dict[str, bytes], library: Library | None, cache: Cache, progress: Progress
) -> CacheEntry:
    # Imported here, so that a start with a warm cache does not pay for Lark.
    from .building import build
    from .includes import IncludeGraph
    from .linking import cpp_classes

    graph = IncludeGraph(roots, found, library.folder if library else None)
    was_collecting = gc.isenabled()
    gc.disable()  # Nearly all that is made here lives to the end, so collecting only costs time.
    try:
        dialects, problems = build(graph, cache, progress, library.definitions.classes if library else None)
    finally:
        if was_collecting:
            gc.enable()
    header = {
        "outside": graph.outside,
        "dialects": [dialect.name for dialect in dialects],
        "files": graph.own_paths(),
        "classes": cpp_classes(dialects),
        "problems": [(each.location.file, each.location.line, each.message) for each in problems],
    }
    return CacheEntry(header, [packed(codec.encode(dialect)) for dialect in dialects])
