"""What is known of common dialects when no `.td` file is at hand.

Each `NAME.json` here is one dialect, written by `scripts/generate_facts.py`. It holds facts only, and no one's text.
An op's `detail` and a dialect's `lists_all_ops` say how complete it is, and `version` and `credit` where it comes from.
"""

from functools import cache
from pathlib import Path

from ...definitions.codec import decode
from ...definitions.declarations import DialectDeclaration, OpDeclaration

FOLDER = Path(__file__).parent


@cache
def dialect_names() -> frozenset[str]:
    """The dialects that have shipped facts. None of them is loaded."""
    return frozenset(path.stem for path in FOLDER.glob("*.json"))


def dialect(name: str) -> DialectDeclaration | None:
    """The shipped facts of a dialect, loaded on first use."""
    return _loaded(name) if name in dialect_names() else None


def docs_url(op: OpDeclaration) -> str:
    """The public page of an op, or "" if its dialect has none. The op may also have been read from a `.td` file.

    A dialect's pattern may hold `{mnemonic}`; `{name}` and `{dashed_name}`, which are the full name in lower case,
    without its dots or with dashes for dots and underscores; and `{op_class}`, the C++ class in lower case.
    """
    prefix, _, mnemonic = op.name.partition(".")
    facts = dialect(prefix)
    pattern = facts.docs_url if facts else ""
    if "{op_class}" in pattern and not op.cpp_class:
        return pattern.partition("#")[0]
    return pattern.format(
        mnemonic=mnemonic,
        name=op.name.lower().replace(".", ""),
        dashed_name=op.name.lower().replace(".", "-").replace("_", "-"),
        op_class=op.cpp_class.rpartition("::")[2].lower(),
    )


@cache
def _loaded(name: str) -> DialectDeclaration:
    return decode((FOLDER / f"{name}.json").read_bytes())
