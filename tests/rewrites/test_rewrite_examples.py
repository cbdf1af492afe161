"""Runs the example at the top of each rewrite's file."""

import re

import pytest

from marks import clean, unmark
from mlir_analysis import parse
from mlir_analysis.analyses.verification import chunk_errors
from mlir_analysis.ir.cursor import mention_at
from mlir_analysis.rewrites import (
    did_you_mean,
    elide_constants,
    expect,
    indentation,
    name_values,
    rename,
    strip_locations,
    strip_names,
)


def first_suggestion(chunk, cursor):
    mention = mention_at(chunk, cursor)
    return did_you_mean.replace(mention, did_you_mean.suggestions(mention, chunk)[0])


ACTIONS = {
    did_you_mean: first_suggestion,
    elide_constants: lambda chunk: elide_constants.elide_constants(chunk, 2),
    expect: lambda chunk, cursor: expect.expect(
        chunk, cursor[0], "error", [each.message for each in chunk_errors(chunk)]
    ),
    indentation: indentation.indent,
    name_values: name_values.name_values,
    rename: lambda chunk, cursor: rename.rename(mention_at(chunk, cursor).target, "new", chunk),
    strip_locations: strip_locations.strip_locations,
    strip_names: strip_names.strip_names,
}


@pytest.mark.parametrize("module", ACTIONS, ids=lambda module: module.__name__)
def test_example(module):
    before, after = re.search(r"Before:\n(.*)\nAfter:\n(.*)", module.__doc__, re.DOTALL).groups()
    text, marks = unmark(before)
    document = parse(text)
    assert document.buffer.preview(ACTIONS[module](document.chunks[0], *marks).edits) == clean(after)
