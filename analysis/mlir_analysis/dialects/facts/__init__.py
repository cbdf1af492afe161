"""What is known of common dialects when no `.td` file is at hand.

Each `NAME.json` here is one dialect, written by `scripts/generate_facts.py`. It holds facts only, and no one's text.
An op's `detail` and a dialect's `lists_all_ops` say how complete it is, and `version` and `credit` where it comes from.
"""

from functools import cache
from pathlib import Path

from ...definitions.codec import decode
from ...definitions.declarations import DialectDeclaration

FOLDER = Path(__file__).parent


@cache
def dialect_names() -> frozenset[str]:
    """The dialects that have shipped facts. None of them is loaded."""
    return frozenset(path.stem for path in FOLDER.glob("*.json"))


def dialect(name: str) -> DialectDeclaration | None:
    """The shipped facts of a dialect, loaded on first use."""
    return _loaded(name) if name in dialect_names() else None


@cache
def _loaded(name: str) -> DialectDeclaration:
    return decode((FOLDER / f"{name}.json").read_bytes())
