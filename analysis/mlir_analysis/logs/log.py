"""Goes through a log, and keeps the state of the whole module as it does.

A log prints a function after a function's pass and the module after a module's. Each part of a dump is compared with
how that part last looked, in whichever dump that was. What differs is the work of the dump's pass; or, in a `Before`
dump, of the pass that last began on that part or on an op around it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from ..analyses.references import symbol_reference
from ..ir.chunk import Chunk
from ..ir.document import Document
from .dumps import Dump, Key, Part
from .identity import is_mostly_new, likeness, lineage_of, pair_children, pair_loose, pair_strays
from .passes import Lineage, Pass, Step
from .patterns import Patterns

_LONGEST_ALONE = 2_000


class Log:
    """The passes of one run of a compiler, from one file or several. It is good until one of them is edited."""

    def __init__(self, dumps: list[Dump], documents: Sequence[Document], patterns: Patterns) -> None:
        self.dumps = dumps
        self.passes: list[Pass] = []
        self.pass_of: dict[Chunk, Pass] = {}
        """By the chunks of its `Before` and `After` dumps."""
        self.dump_of = {dump.chunk: dump for dump in dumps}
        self._edits = [(document, document.edits) for document in documents]
        self.patterns = patterns
        self._known: dict[str, dict[Lineage, None]] = {}
        """The ops that exist at this point of the log, by symbol, or without one by name."""
        self._loose: dict[Lineage, None] = {}
        """Those that have only been printed alone."""
        self._by_place: dict[str, Lineage] = {}
        self._last_printed: dict[Key, int] = {}
        self._namesakes: dict[Key, tuple[int, list[Part]]] = {}
        """The first dump that has the most ops of one name, where that is several, and those ops."""
        self._ambiguous: dict[Pass, Lineage] = {}
        """The passes whose op is named by its path, once that is known, since its symbol is not enough."""
        self._work = self._go_through()

    @property
    def is_stale(self) -> bool:
        """Whether one of its documents has been edited. Its rows then mean nothing."""
        return any(document.edits != edits for document, edits in self._edits)

    def steps(self) -> Iterator[None]:
        """Does the work, and yields after each dump. Several callers may take turns."""
        for _ in self._work:
            yield

    def complete(self) -> "Log":
        """Does all the work that is left."""
        for _ in self._work:
            pass
        return self

    def _go_through(self) -> Iterator[None]:
        for index, dump in enumerate(self.dumps):
            # A model that was saved with its header has nothing to be compared with.
            if dump.chunk.end - dump.chunk.start <= _LONGEST_ALONE or len(self.dumps) > 2 or self.dumps[0].chunk.end:
                dump.cut(self.patterns)
            self._survey(index, list(dump.parts()))
            yield
        for index, dump in enumerate(self.dumps):
            self._take(index, dump)
            yield
        for run, lineage in self._ambiguous.items():
            run.subject = lineage.path()

    def _survey(self, index: int, parts: list[Part]) -> None:
        keys = [part.key for part in parts]
        self._last_printed.update(dict.fromkeys(keys, index))
        for key, count in Counter(keys).items() if len(set(keys)) < len(keys) else ():
            if count > max(1, len(self._namesakes.get(key, (0, ()))[1])):
                self._namesakes[key] = index, [part for part in parts if part.key == key]

    def _take(self, index: int, dump: Dump) -> None:
        header, top = dump.header, dump.top
        if top and self._begins_again(index, top):
            self._known, self._loose = {}, {}
        lineage = self._identify(index, top) if top else None
        run = None
        if header.when == "After":
            run = self._ending(dump, lineage) or self._new_pass(dump)
            run.dump, self.pass_of[dump.chunk] = dump, run
        if top:
            self._compare(index, top, lineage, run)
        if header.when == "Before":
            run = self.pass_of[dump.chunk] = self._new_pass(dump)
        if not top:
            return
        if dump.place:
            self._by_place[dump.place] = top.lineage
        targets = [part for part in top.walk() if part.key == header.target] if header.target != top.key else []
        self._note_progress(top, targets or [top], run)

    def _begins_again(self, index: int, top: Part) -> bool:
        """Whether the compiler has been run again: its first pass follows its output, or has its first input back."""
        first = self.passes[0].dump if self.passes else None
        if not first or not first.top or top.dump.place or top.dump.header != first.header or top.key != first.top.key:
            return False
        if self.dumps[index - 1].chunk.dump is None:
            return True
        known = self._known_as(top.key)
        return likeness(top, first.top) == 1 and all(is_mostly_new(top, each.latest) for each in known)

    def _new_pass(self, dump: Dump) -> Pass:
        self.passes.append(run := Pass(len(self.passes) + 1, dump))
        return run

    def _ending(self, dump: Dump, lineage: Lineage | None) -> Pass | None:
        """The pass whose `Before` dump an `After` dump answers."""
        header = dump.header
        on = self._known_as(header.target) if header.target else [lineage] if lineage else []
        return next((each.running for each in on if each.running and each.running.header.name == header.name), None)

    def _known_as(self, key: Key) -> list[Lineage]:
        return [each for each in self._known.get(_label(key), ()) if each.latest.key == key]

    def _identify(self, index: int, top: Part) -> Lineage | None:
        # A lowering keeps a function's symbol, though not its op's name.
        known = self._known_as(top.key) or [
            each
            for each in self._known.get(_label(top.key), ())
            if each.latest.kind.is_function == top.kind.is_function
        ]
        if place := top.dump.place:
            if self._by_place.get(place) in known:
                return self._by_place[place]
            claimed = set(self._by_place.values())
            known = [each for each in known if each not in claimed and _may_be_at(each, place)]
        elif top.dump.header.target or not top.dump.header.when:  # The outermost op is printed.
            known = [each for each in known if not each.parent]
        ahead, namesakes = self._namesakes.get(top.key, (0, []))
        is_short = index < ahead and len(known) < len(namesakes) and not top.children
        lineage = lineage_of(top, known, namesakes if is_short else [])
        if not lineage and not is_short:  # Another run of the pipeline has begun, on another program.
            for part in [part for each in known if not each.parent for part in each.state()]:
                self._forget(part.lineage)
        return lineage

    def _compare(self, index: int, top: Part, lineage: Lineage | None, run: Pass | None) -> None:
        """Makes the steps from the state to a dump. `run` is its pass, if it is an `After` dump."""
        pairs: dict[Part, Part] = {}
        gone: list[Part] = []
        if lineage:
            _pair_down(lineage.latest, top, pairs, gone)
            if len(self._loose) > 1 and top.children:
                gone += self._adopt_added(top, lineage, pairs, run)
            pairs |= pair_strays(gone, [part for part in top.walk() if part not in pairs]) if gone else {}
            taken = set(pairs.values())
            gone = [part for part in gone if part not in taken]
        elif top.children or top.kind.is_module:
            gone = self._adopt(index, top, pairs)
        for part in gone:
            Step(part, None, run or _running(part.lineage.parent) or _running(lineage)).record()
            self._forget(part.lineage)
        self._advance(top, lineage.parent if lineage else None, pairs, run, is_new_known=lineage is not None)
        if not lineage:
            self._loose[top.lineage] = None

    def _adopt_added(self, top: Part, lineage: Lineage, pairs: dict[Part, Part], run: Pass | None) -> list[Part]:
        """Finds the new ops of a known module that were printed alone first. Returns what has gone from within them."""
        around = {lineage, *_ancestors(lineage)}
        loose = [each.latest for each in self._loose if each not in around]
        gone: list[Part] = []
        for new, old in pair_loose(loose, [part for part in top.walk() if part not in pairs]).items():
            if new not in pairs:
                _pair_down(old, new, pairs, gone)
                for first in old.lineage.first.walk():
                    if not first.came_by:
                        Step(None, first, run or _running(lineage)).record()
        return gone

    def _adopt(self, index: int, top: Part, pairs: dict[Part, Part]) -> list[Part]:
        """In a module that is printed for the first time, finds the ops that were printed alone before.

        Returns those that were in it and have been removed.
        """
        inner = [part for part in top.walk() if part is not top]
        loose = [each.latest for each in self._loose if each.latest.dump.place.startswith(top.dump.place)]
        gone: list[Part] = []
        found = pair_loose(loose, inner)
        for new in inner:
            if new in found and new not in pairs:
                _pair_down(found[new], new, pairs, gone)
        if not pairs and not top.kind.is_module:
            return []
        taken = set(pairs.values())
        left = [part for part in loose if part not in taken and part.key != top.key]
        lost = [part for part in left if self._last_printed[part.key] < index]
        # With threads, the functions of several modules are printed in turn. Then a lost one may have been in another.
        if not top.dump.place and any(part.kind.is_function and self._last_printed[part.key] >= index for part in left):
            for part in lost:
                self._forget(part.lineage)
            return gone
        return gone + [each for part in lost for each in part.lineage.state()]

    def _advance(
        self, part: Part, parent: Lineage | None, pairs: dict[Part, Part], run: Pass | None, is_new_known: bool
    ) -> None:
        """`is_new_known` says that a part without a partner was added, and not merely never printed before."""
        if old := pairs.get(part):
            lineage = part.lineage = old.lineage
            by = run or _running(lineage)
            Step(old, part, by).record()
            if by and (lineage.running is by or part is part.dump.top) and (run or lineage.running):
                by.is_complete = True
            if old.key != part.key:
                self._forget(lineage)
                self._known.setdefault(_label(part.key), {})[lineage] = None
            if parent:
                self._loose.pop(lineage, None)
            lineage.latest = part
        else:
            lineage = part.lineage = Lineage(part)
            self._known.setdefault(_label(part.key), {})[lineage] = None
            if is_new_known:
                Step(None, part, run or _running(parent)).record()
        lineage.parent, lineage.first_parent = parent, lineage.first_parent or parent
        for child in part.children:
            self._advance(child, lineage, pairs, run, is_new_known)

    def _forget(self, lineage: Lineage) -> None:
        self._known.get(_label(lineage.latest.key), {}).pop(lineage, None)
        self._loose.pop(lineage, None)

    def _note_progress(self, top: Part, targets: list[Part], run: Pass | None) -> None:
        """Notes which passes have ended with a dump, and which has begun. `targets` may be what it runs on."""
        if not run:  # A pass may print the IR while it is still running.
            return
        around = {each for target in targets for each in _ancestors(target.lineage)}
        for part in top.walk():
            if part.lineage not in around:
                part.lineage.running = None
            if part is not top and not top.lineage.parent:
                part.lineage.passes = []
        if not run.subject:
            top.lineage.passes.append(run.header.name)
        changed = [step.new for step in run.steps if step.is_change and step.new in targets]
        target = (changed or targets)[0]
        name, symbol = target.key
        run.subject = symbol_reference(symbol) if symbol else name
        if len(changed or targets) == 1 and target.key in self._namesakes:
            self._ambiguous[run] = target.lineage
        for target in targets if run.header.when == "Before" else ():
            target.lineage.running = run


def _label(key: Key) -> str:
    return f"@{key[1]}" if key[1] else key[0]


def _pair_down(old: Part, new: Part, pairs: dict[Part, Part], gone: list[Part]) -> None:
    """Pairs two parts and their children. `gone` gets the old ones that are left over."""
    pairs[new] = old
    if not old.children:
        return
    children = [child.lineage.latest for child in old.children]
    found = pair_children(children, new.children)
    for theirs, ours in found.items():
        _pair_down(ours, theirs, pairs, gone)
    if len(found) < len(children):
        taken = set(found.values())
        gone += [part for child in children if child not in taken for part in child.lineage.state()]


def _ancestors(lineage: Lineage) -> Iterator[Lineage]:
    while lineage.parent:
        yield (lineage := lineage.parent)


def _running(lineage: Lineage | None) -> Pass | None:
    """The innermost pass that is running on an op or around it."""
    while lineage and not lineage.running:
        lineage = lineage.parent
    return lineage.running if lineage else None


def _may_be_at(lineage: Lineage, place: str) -> bool:
    """A folder such as `builtin_module_a/func_func_f` ends with the symbol of each op, from the outside in."""
    folders = PurePath(place).parts[-2::-1]
    symbols = [each.latest.key[1] for each in _ancestors(lineage)]
    return len(symbols) <= len(folders) and all(map(str.endswith, folders, symbols))
