"""Regular expressions mean the same on every Python that we support."""

import re
from pathlib import Path

import pytest

import mlir_analysis
import mlir_lens

SOURCES = [path for package in (mlir_analysis, mlir_lens) for path in Path(package.__file__).parent.rglob("*.py")]

# A group, or a pattern put in by name, and then `*+`, `?+` or `++`. Only `|)*+` and `|)?+` are sound.
POSSESSIVE_GROUP = re.compile(r"(?:(?<![|\\(])\)|\{\w*[A-Za-z]\})(?:[*?+]|\{[\d,]+\})\+")


@pytest.mark.parametrize("pattern", ["(?:ab+c)*+", "(?:ab)?+", "(ab)++", "(?:ab){1,2}+", "{STRING}*+"])
def test_a_possessive_group_that_can_fail_is_noticed(pattern):
    assert POSSESSIVE_GROUP.search(pattern)


def test_an_empty_alternative_makes_a_possessive_group_sound():
    assert not POSSESSIVE_GROUP.search("(?:ab+c|)*+")
    assert re.match("(?:ab+c|)*+", "abcabd")[0] == "abc"


def test_no_source_has_a_possessive_group_that_can_fail():
    """Before Python 3.11.5, `(?:ab+c)*+` matches `abca` of `abcabd`. Write `(?:ab+c|)*+`."""
    lines = ((path, line) for path in SOURCES for line in path.read_text(encoding="utf-8").splitlines())
    assert [f"{path.name}: {line.strip()}" for path, line in lines if POSSESSIVE_GROUP.search(line)] == []
