"""The loops that find where a token ends agree with the patterns that define it, compiled or not."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlir_analysis.lexical import ALIAS, ANGLE, GROUP, STRING, VALUE, Characters, balanced_end, flatten, mask
from mlir_analysis.lexical.names import cut_all_names, cut_names
from mlir_analysis.lexical.tokens import alias_end
from mlir_analysis.syntax.heads import RESULTS, results_end

TEXTS = st.lists(st.sampled_from([*'()[]{}<>"\\/-%#!:,. \né_', "->", "a", "0", "%a", "%1#2"]), max_size=14).map("".join)


def end_of(pattern, text, otherwise):
    match = re.match(pattern, text)
    return match.end() if match else otherwise


@given(st.sampled_from([r"\w", r"\s", '^"{<', "0-9"]), TEXTS, st.integers(0, 3))
def test_a_run_of_characters(members, text, start):
    start = min(start, len(text))
    assert Characters(members).skip(text, start) == start + end_of(f"[{members}]*", text[start:], None)


@given(st.sampled_from('([{<"'), TEXTS)
def test_a_group(opener, rest):
    assert balanced_end(opener + rest, 0) == end_of(f"{STRING}|{ANGLE}|{GROUP}", opener + rest, -1)


@given(TEXTS)
def test_results_and_aliases(rest):
    assert results_end("%" + rest, 0) == end_of(RESULTS, "%" + rest, 0)
    assert alias_end("#" + rest, 0) == end_of(ALIAS, "#" + rest, 0)


@given(TEXTS)
def test_all_names(text):
    names = []
    assert (cut_all_names(text, names), names) == (re.sub(VALUE, "\0", text), re.findall(VALUE, text))


def test_a_name_in_a_string_stays():
    names = []
    assert (cut_names('%a = x "50%b \\" %c" %d#1', names), names) == ('\0 = x "50%b \\" %c" \0', ["%a", "%d#1"])


@pytest.mark.parametrize(
    ("text", "masked", "flat"),
    [
        ('f(a<b>, "c") {d}', 'f(a<_>, "_") {_}', "f(_________) {_}"),
        ("%a < %b, c <= d [e", "%a < %b, c <= d [e", "%a < %b, c <= d [e"),
        ("m<(d) -> (d)>", "m<__________>", "m<__________>"),
    ],
)
def test_masks(text, masked, flat):
    assert (mask(text), flatten(mask(text))) == (masked, flat)
