"""Which function or module a dump shows. A symbol does not say: two modules may each have an `@f`."""

from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter

from .dumps import Key, Part, features_of
from .passes import Lineage

_ALIKE = 0.5
_MOST_COMPARED = 64
"""Among more parts of one name, order alone decides."""


def likeness(one: Part, other: Part) -> float:
    """From 0 to 1: the share of their lines and children that they have in common."""
    return _overlap(one.features, other.features)


def _overlap(ours: frozenset[Hashable], theirs: frozenset[Hashable]) -> float:
    shared = len(ours & theirs)
    return shared / max(1, len(ours) + len(theirs) - shared)


def is_mostly_new(part: Part, earlier: Part) -> bool:
    """Whether few of its lines were in another."""
    return len(part.features & earlier.features) < _ALIKE * len(part.features)


def lineage_of(part: Part, known: Sequence[Lineage], namesakes: Sequence[Part]) -> Lineage | None:
    """Which of the `known` ops of its name a dump shows. None if it is another.

    `namesakes` are the ops of that name in a later dump, if that has more of them than are known.
    """
    if not known:
        return None
    lineage = known[0] if len(known) == 1 else _likeliest(part, known)
    starts_again = lineage.passes[:1] == [part.dump.header.name] and not _is_running(part, lineage)
    if namesakes:
        if _is_running(part, lineage):
            return lineage
        future, its_future = _most_like(part, namesakes), _most_like(lineage.latest, namesakes)
        is_ambiguous = len(future) > 1 and (starts_again or lineage.parent is not None)
        return None if is_ambiguous or not set(future) & set(its_future) else lineage
    # A log may hold several runs of a pipeline, one after another.
    return None if starts_again and not lineage.parent and is_mostly_new(part, lineage.latest) else lineage


def _is_running(part: Part, lineage: Lineage) -> bool:
    """Whether a dump is the `After` to the `Before` that an op has just had."""
    header = part.dump.header
    return header.when == "After" and lineage.running is not None and lineage.running.header.name == header.name


def _most_like(part: Part, others: Sequence[Part]) -> list[Part]:
    scores = [likeness(part, other) for other in others[:_MOST_COMPARED]]
    return [other for other, score in zip(others, scores, strict=False) if score == max(scores)]


def _likeliest(part: Part, known: Sequence[Lineage]) -> Lineage:
    """The ops of one name go through the same passes in turn, so one that lags behind is next for the pass it lacks."""
    if part.symbols:
        shares = [_overlap(part.symbols, each.latest.symbols) for each in known]
        best = max(shares)
        known = [each for each, share in zip(known, shares, strict=True) if share == best]
    if running := [each for each in known if _is_running(part, each)]:
        known = running
    ahead = max(known, key=lambda each: len(each.passes))
    header = part.dump.header

    def is_due(lineage: Lineage) -> bool:
        done = len(lineage.passes)
        return ahead.passes[done : done + 1] == [header.name]

    if len(known) > _MOST_COMPARED:
        # Ops take their turns in order, so it is one that has begun or is soon to, unless another has its very text.
        due = sorted(filter(is_due, known), key=lambda each: -len(each.passes))
        latest = sorted(known, key=lambda each: each.latest.rows.start)[-_MOST_COMPARED // 4 :]
        same = [each for each in known if each.latest.features == part.features]
        busy = [each for each in known if _is_busy(each)][:_MOST_COMPARED]
        known = [*due[:_MOST_COMPARED], *known[:_MOST_COMPARED], *latest, *same, *busy]
    made_from = _made_from(part, ahead)

    def score(lineage: Lineage) -> tuple[float, bool, bool, int]:
        repeats = is_due(lineage) and lineage.latest.features == made_from
        alike = 1 if repeats else _overlap(part.features, _features_now(lineage))
        return alike, _is_busy(lineage), is_due(lineage), len(lineage.passes)

    return max(known, key=score)


def _is_busy(lineage: Lineage) -> bool:
    """Whether an op within it has been printed since it was, so that its own turn comes next."""
    return any(child.lineage.latest is not child or _is_busy(child.lineage) for child in lineage.latest.children)


def _features_now(lineage: Lineage) -> frozenset[Hashable]:
    """With the ops within it as they last looked."""
    return features_of(list(lineage.state())) if _is_busy(lineage) else lineage.latest.features


def _made_from(part: Part, ahead: Lineage) -> frozenset[Hashable] | None:
    """If the op `ahead` once came to look as `part` does, the features that it had before."""
    later = ahead.latest
    for _ in range(2 * len(ahead.passes)):
        if not later.came_by or not later.came_by.old:
            break
        if later.came_by.is_change and later.patterns == part.patterns:
            return later.came_by.old.features
        later = later.came_by.old
    return None


def pair_children(old: Sequence[Part], new: Sequence[Part]) -> dict[Part, Part]:
    """For each of the `new` children of an op, the old one that it was, if any."""
    if [part.key for part in old] == [part.key for part in new]:
        return dict(zip(new, old, strict=True))
    return _pair_by(old, new, [attrgetter("key"), _symbol])


def pair_strays(old: Sequence[Part], new: Sequence[Part]) -> dict[Part, Part]:
    """The same for the parts that are left over in a whole dump: those that were moved or renamed."""
    pairs = _pair_by(old, new, [attrgetter("key"), _symbol])
    taken = set(pairs.values())
    old, new = [part for part in old if part not in taken], [part for part in new if part not in pairs]
    by_body: dict[Hashable, list[Part]] = {}
    for part in old:
        by_body.setdefault(_body(part), []).append(part)
    for part in new:
        if len(part.patterns) > 3 and len(same := by_body.get(_body(part), [])) == 1:
            pairs[part] = same.pop()
    return pairs


def pair_loose(old: Sequence[Part], new: Sequence[Part]) -> dict[Part, Part]:
    """The same for parts that were printed alone. The outermost module is one, and must not pass for an inner one."""
    pairs = pair_strays(old, new).items()
    return {a: b for a, b in pairs if a.key[1] or a.symbols == b.symbols or _overlap(a.symbols, b.symbols) >= _ALIKE}


def _symbol(part: Part) -> Hashable:
    """A lowering keeps a function's symbol, though not its op's name."""
    return part.key[1] or part


def _body(part: Part) -> tuple[str, ...]:
    return tuple(pattern.key for pattern in part.patterns[1:])


def _pair_by(
    old: Sequence[Part], new: Sequence[Part], keys: list[Callable[[Part], Key | Hashable]]
) -> dict[Part, Part]:
    pairs: dict[Part, Part] = {}
    for key in keys:
        groups: dict[Hashable, tuple[list[Part], list[Part]]] = {}
        taken = set(pairs.values())
        for side, parts in enumerate((old, new)):
            for part in parts:
                if part not in taken and part not in pairs:
                    groups.setdefault(key(part), ([], []))[side].append(part)
        for ours, theirs in groups.values():
            pairs |= _pair_namesakes(ours, theirs)
    return pairs


def _unlikeness(pair: tuple[Part, Part]) -> tuple[float, float]:
    return -_overlap(pair[0].symbols, pair[1].symbols), -likeness(*pair)


def _pair_namesakes(old: list[Part], new: list[Part]) -> dict[Part, Part]:
    if len(old) == 1 == len(new) or len(old) * len(new) > _MOST_COMPARED**2:
        return dict(zip(new, old, strict=False))
    pairs: dict[Part, Part] = {}
    for ours, theirs in sorted(((a, b) for a in old for b in new), key=_unlikeness):
        if theirs not in pairs and ours not in pairs.values():
            pairs[theirs] = ours
    return pairs
