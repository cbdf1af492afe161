"""Says in words which types a constraint allows, for shipped facts, which have no summaries."""

from ..definitions.declarations import Predicate, TypeConstraint

_LONGEST = 200
_PREFIXES = {"signless": "i", "signed": "si", "unsigned": "ui"}
_PLAIN = {"any": "any type", "static-shape": "of static shape", "unknown": "..."}
_HOLDING = {"element": "of {}", "element-or-self": "{} or a shaped type of it", "members": "of {}"}


def constraint_text(constraint: TypeConstraint) -> str:
    """The summary of a constraint, else its test in words where that is short, else its name, else ""."""
    if constraint.summary or constraint.builds:
        return constraint.summary or constraint.builds
    words = _words(constraint.predicate, depth=0)
    return words if len(words) <= _LONGEST and "..." not in words else constraint.name


def _words(test: Predicate, depth: int) -> str:
    if depth > 6:
        return "..."
    parts = [words for child in test.children if (words := _words(child, depth + 1))]
    match test.kind, test.arguments:
        case "or", _:
            return " or ".join(parts) if not depth or len(parts) == 1 else f"({' or '.join(parts)})"
        case "and", _ if test.children[0] == Predicate("dialect-type"):
            return ""  # That a dialect's own type may be shaped too is not worth a mention.
        case "and", _:
            adjectives = [part for part in parts if part in ("ranked", "unranked", "scalable", "fixed")]
            return " ".join(dict.fromkeys([*adjectives, *parts]))
        case "not", _:
            return {"ranked": "unranked", "scalable": "fixed"}.get("".join(parts), f"not {''.join(parts)}")
        case "integer", (str(signedness), width):
            if width and signedness in _PREFIXES:
                return f"{_PREFIXES[signedness]}{width}"
            return f"{width}-bit integer" if width else f"{signedness} integer".removeprefix("any ")
        case "float" | "trait", (name,):
            return str(name)
        case "dialect-type", (name,):
            return f"!{name}"
        case "rank" | "element-count", (comparison, number):
            return f"with {test.kind.replace('-', ' ')} {comparison} {number}".replace("== ", "")
    return _HOLDING[test.kind].format(*parts or ["..."]) if test.kind in _HOLDING else _PLAIN.get(test.kind, test.kind)
