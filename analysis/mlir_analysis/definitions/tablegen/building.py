"""Reads the files that have changed, and takes the others from the cache."""

from collections.abc import Callable
from dataclasses import replace

from .. import codec
from ..declarations import DialectDeclaration, Problem, SourceLine
from .cache import Cache, CacheEntry, CppClasses, packed, unpacked
from .includes import IncludeGraph
from .language.modules import Program
from .linking import link
from .ods.constraints import Constraints
from .ods.files import Contents, describe_file


def build(
    graph: IncludeGraph, cache: Cache, progress: Callable[[int, int, str], None], library: CppClasses | None
) -> Contents:
    """All the dialects of the files in a graph. `progress` hears of each file that has to be read."""
    paths = [path for path in graph.own_paths() if graph.may_define_ops(path)]
    contents = {path: _kept(path, graph, cache) for path in paths}
    stale = [path for path in paths if contents[path] is None]
    program, constraints = Program(graph), Constraints()
    for done, path in enumerate(stale):
        progress(done, len(stale), path)
        contents[path] = found = describe_file(program.open(path), constraints)
        leaning = _leaning(path, program)
        problems = [(each.location.line, each.message) for each in found.problems]
        header = {"leaning": leaning, "digest": _digest(path, leaning, graph), "problems": problems}
        cache.write(path, CacheEntry(header, [packed(codec.encode(each)) for each in found.dialects]))
    parts = [_as_addition(part, graph) for each in contents.values() if each for part in each.dialects]
    return Contents(link(parts, library), [problem for each in contents.values() if each for problem in each.problems])


def _as_addition(part: DialectDeclaration, graph: IncludeGraph) -> DialectDeclaration:
    """Many projects add to a dialect of LLVM's, such as `transform`. The rest of it is then in the library."""
    if part.location and graph.is_in_library(part.location.file):
        return replace(part, lists_all_ops=False, lists_all_types=False, lists_all_attributes=False)
    return part


def _kept(path: str, graph: IncludeGraph, cache: Cache) -> Contents | None:
    entry = cache.read(path)
    if not entry or entry.header["digest"] != _digest(path, entry.header["leaning"], graph):
        return None
    problems = [Problem(SourceLine(path, line), message) for line, message in entry.header["problems"]]
    return Contents([codec.decode(unpacked(text)) for text in entry.texts], problems)


def _leaning(path: str, program: Program) -> list[str]:
    """The files that a file rests on, and that have had to look for a name in the files that include them."""
    leaning: list[str] = []
    seen = dict(program.files.closure(path))
    pending = list(seen)
    for each in pending:
        if program.modules[each].used_surroundings:
            leaning.append(each)
            pending += [other for other in program.files.surroundings(each) if other not in seen]
            seen |= program.files.surroundings(each)
    return leaning


def _digest(path: str, leaning: list[str], graph: IncludeGraph) -> str:
    """A name for all that a file's meaning rests on."""
    around = (other for each in leaning if each in graph.paths for other in graph.surroundings(each))
    return graph.digest([*graph.closure(path), *around])
