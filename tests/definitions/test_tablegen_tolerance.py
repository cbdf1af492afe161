"""Broken, missing and endless input."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from td_files import BASE, TOY, loaded, write

from mlir_analysis.definitions.tablegen import load

FIRST, LAST = 'def First : Op<Toy, "first">;\n', '\ndef Last : Op<Toy, "last">;'


@pytest.mark.parametrize(
    ("broken", "detail"),
    [
        ('def A : Op<Toy, "a"> { let summary = "open; }', "name"),
        ('def A : Op<Toy, "a"> { let summary = "a" let hasVerifier = 1; }', "name"),
        ('def A : Op<Toy, "a"> { let arguments = (ins I1:$a; }', "name"),
        ('def A : Op<Toy, "a"> {', "name"),
        ('def A : Op<Toy, "a"> { let arguments = (ins Absent:$a); }', "name"),
        ('def A : Op<Toy, "a"> { let arguments = 5; }', "name"),
        ('def A : Op<Toy, "a"> { let arguments = !con(arguments, (ins)); }', "name"),
        ('def A : Absent_OpBase<Toy, "a">;', "name"),
        ('let summary = in { def A : Op<Toy, "a">; }', "name"),
        ('def A : Op<Toy, "a", [Absent, Pure]>;', "signature"),
        ('def A : Op<Toy, "a", !newer([Pure])>;', "signature"),
        ('stray } def A : Op<Toy, "a">;', "full"),
        ('include "absent.td" def A : Op<Toy, "a">;', "full"),
    ],
)
def test_a_broken_op_keeps_its_name_and_costs_only_itself(tmp_path, broken, detail):
    definitions = loaded(tmp_path, FIRST + broken + LAST)
    details = {name: op.detail for name, op in definitions["toy"].ops.items()}
    assert details == {"toy.first": "full", "toy.a": detail, "toy.last": "full"}
    assert {problem.location.line for problem in definitions.problems} == {3}


@pytest.mark.parametrize(
    "text",
    [
        'def A : Op<Toy "a">;',
        'def A : Absent_Op<"a">;',
        "defm A : Absent;",
        'include "ToyOps.td.inc"',
        "multiclass M { defm a : M; } defm m : M;",
        "foreach i = !range(900000) in foreach j = !range(900000) in def;",
        'def A : Op<Toy, !foldl("a", !range(99), text, i, text # text)>;',
        "class L<list<int> l> { string s = L<[l, l]>.s; } def A : Op<Toy, L<[]>.s>;",
        'class F<int n> { string s = !if(n, F<!sub(n, 1)>.s # F<!sub(n, 1)>.s, "a"); } def A : Op<Toy, F<50>.s>;',
        "defvar a = a; def A : Op<Toy, a>;",
        f"def A : Op<Toy, {'!tolower(' * 5000}x{')' * 5000}>;",
        "// RUN: mlir-tblgen %s",
    ],
    ids=lambda text: text[:40],
)
def test_a_dialect_that_may_have_lost_ops_says_so(tmp_path, text):
    toy = loaded(tmp_path, FIRST + text + LAST)["toy"]
    assert (set(toy.ops), toy.lists_all_ops) == ({"toy.first", "toy.last"}, False)


def test_ops_are_known_by_name_without_llvm(tmp_path):
    text = 'class Toy_Op<string n> : Op<Toy, "x." # n>; def A : Toy_Op<"a"> { let summary = "An a"; let arguments = (ins I1:$a, I64Attr:$b); }'
    op = load([write(tmp_path / "p", {"Toy.td": TOY + text})], cache_folder=tmp_path / "c").op("toy.x.a")
    assert (op.detail, op.summary, op.operands[0].name, op.attributes[0].name) == ("name", "An a", "a", "b")


def test_line_ends_a_byte_order_mark_and_other_bytes(tmp_path):
    text = TOY + 'def A : Op<Toy, "a"> { let description = [{\n\tπ\n\tb\n}]; }'
    files = {
        "mlir/base.td": BASE,
        "Toy.td": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "junk.td": b"Dialect \xff\0",
    }
    op = load([write(tmp_path / "p", files)], cache_folder=tmp_path / "c").op("toy.a")
    assert (op.description, op.location.line) == ("π\nb", 2)


WORDS = [
    *"{}<>[]();,:=#?.",
    "def",
    "defm",
    "class",
    "let",
    "in",
    "foreach",
    "if",
    "then",
    "else",
    "multiclass",
    "defvar",
]
WORDS += ["include", "Op", "Toy", "A", "A", '"a"', "1", "$a", "!if", "!foreach", "arguments", "traits", "ins", "I1"]


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(WORDS), max_size=25))
def test_no_text_harms_the_ops_before_it(tmp_path, words):
    assert "toy.first" in loaded(tmp_path, FIRST + " ".join(words))["toy"].ops
