"""The TableGen language. Expected values are those of llvm-tblgen."""

import pytest

from mlir_analysis.definitions.tablegen.includes import IncludeGraph
from mlir_analysis.definitions.tablegen.language.modules import Program
from mlir_analysis.definitions.tablegen.language.values import EvaluationError


def records(text):
    module = Program(IncludeGraph(["/project"], {"/project/a.td": text.encode()})).open("/project/a.td")
    assert module.faults == []
    return {record.name: record for record in module.records}


def values(text):
    return {name: record.get("x") for name, record in records(text).items()}


PRELUDE = "class C<int n = 1, int m = !add(n, 1)> { int v = m; } def c : C; def op; def other; defvar g = 5;"
EXPRESSIONS = [
    ("string", r'"a\n" "b" # 1 # word # g', "a\nb1wordg"),
    ("string", '[{ "// }]', ' "// '),
    ("list<int>", "[1] # [g] # []<int>", (1, 5)),
    ("list<int>", "[C<>.v, C<3>.v, C<m = 9>.v, c.v]", (2, 4, 9, 2)),
    ("list<int>", "[10, 11, 12, 13][3, 0...1, 2-1]", (13, 10, 11, 12, 11)),
    ("list<int>", "[!range(9)[8], 0x1F, 0b101, -2, true]", (8, 31, 5, -2, 1)),
    ("int", "{1, 0b01}", 5),
    ("int", "0b1100{3-2}", 3),
    ("list<int>", "[!sub(1, 3), !mul(2, 3, 4), !div(-7, 2), !logtwo(9), !xor(5, 1)]", (-2, 24, -3, 3, 4)),
    ("list<int>", "[!shl(1, 63), !sra(-8, 1), !srl(-1, 60), !and(6, 3), !or(4, 1)]", (-(2**63), -4, 15, 2, 5)),
    ("list<int>", '[!eq(c, c), !ne("a", "a"), !lt("a", "b"), !ge(1, 2), !not(0)]', (1, 0, 1, 0, 1)),
    ("string", '!cond(!gt(1, 2): "a", !le(1, 2): !if(0, "b", "c"))', "c"),
    ("string", '!toupper(!substr(!strconcat("ab", "cd"), 1, 2)) # !subst("a", "b", !tolower("AA"))', "BCbb"),
    ("list<int>", '[!find("abab", "b", 2), !size("abc"), !empty(""), !match("abc", "^a.c$")]', (3, 3, 1, 1)),
    ("string", '!interleave(!foreach(i, !filter(j, !range(5), !and(j, 1)), !mul(i, i)), "-")', "1-9"),
    ("int", "!foldl(0, !range(1, 7, 2), sum, i, !add(sum, i))", 9),
    ("list<int>", "!listconcat(!tail([1, 2]), !listsplat(!head([4]), 2), !listflatten([[5], [6]]))", (2, 4, 4, 5, 6)),
    ("int", "!size(!listremove([C<1>, C<2>], [C<1>]))", 1),
    ("list<int>", '[!isa<C>(c), !isa<C>(op), !exists<C>("c"), !exists<C>("no"), !initialized(?)]', (1, 0, 1, 0, 0)),
    ("string", '!cast<string>(!cast<C>("c")) # !size(!instances<C>("^c"))', "c1"),
    ("string", '!repr(!con((op 1:$a), !dag(op, [2], ["b"]), (op $c)))', "(op 1:$a, 2:$b, ?:$c)"),
    ("string", '!repr(!setdagop(!setdagname(!setdagarg((op 1:$a), "a", 2), 0, "b"), other))', "(other 2:$b)"),
    ("string", '!getdagname((op 1:$a), 0) # !getdagarg<int>((op 7:$a), "a") # !getdagopname((op:$n))', "a7n"),
]


@pytest.mark.parametrize(("kind", "expression", "value"), EXPRESSIONS)
def test_expression(kind, expression, value):
    assert values(f"{PRELUDE} def t {{ {kind} x = {expression}; }}")["t"] == value


STATEMENTS = [
    ("class A { int y = 1; int x = !add(y, 1); } def a : A { let y = 5; }", {"a": 6}),
    ("class A { int x = 1; } class B { int x = 2; } def a : A, B;", {"a": 2}),
    ("class A { int x = 1; } let x = 2 in { def a : A; def b : A { let x = 3; } }", {"a": 2, "b": 3}),
    ("class A<int y> { int x = y; } class B<int y> : A<!add(y, 1)>; def a : B<1>;", {"a": 2}),
    ("class A<int y> { defvar z = !mul(y, 2); int x = z; } def a : A<2>;", {"a": 4}),
    ("class A; class A { string x = NAME; } def 1a : A;", {"1a": "1a"}),
    ("class F<int n> { int x = !if(n, !mul(n, F<!sub(n, 1)>.x), 1); } def a : F<4>;", {"a": 24}),
    ("def a { bits<4> x = 0; let x{3-2} = 0b10; }", {"a": 8}),
    ("foreach i = {0-1, 3} in def a#i { int x = i; }", {"a0": 0, "a1": 1, "a3": 3}),
    ("foreach i = 1...2 in { defvar j = !mul(i, 2); if !eq(i, 1) then def a { int x = j; } else { def b { int x = j; } } }", {"a": 2, "b": 4}),
    ("class A; defset list<A> all = { def a : A; def b : A; } def c { int x = !size(all); }", {"a": None, "b": None, "c": 2}),
    ("deftype T = string; def a { T x = !cast<T>(1); }", {"a": "1"}),
    ("multiclass M<int n> { def _a { int x = n; } def b#NAME { string x = NAME; } } defm m : M<1>;", {"m_a": 1, "bm": "m"}),
    ("multiclass M<int n = 1> { def a { int x = n; } } multiclass N : M<2> { defm b : M; } defm n : N;", {"na": 2, "nba": 1}),
    ("class A { int x = 1; } class B { int x = 2; } multiclass M { def a : A; } defm m : M, B; let x = 3 in defm n : M;", {"ma": 2, "na": 3}),
    ("/* def a; /* def b; */ def c; */ def d; // def e;", {"d": None}),
    ("#define A\n#ifdef A\n#ifndef A\ndef a;\n#else\ndef b;\n#endif\n#else\ndef c;\n#endif\n", {"b": None}),
    ('assert 1, "fine"; def a { assert 1, "fine"; field int x = 1; }', {"a": 1}),
    ("class A { int x = 1; } def a : A { let x = 2; int y = 3; }", {"a": 2}),
]  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), STATEMENTS)
def test_statement(text, expected):
    assert values(text) == expected


def test_let_appends_and_prepends():
    text = "class A { list<int> x = [2]; } class B : A { let append x = [3]; } def a : B { let prepend x = [1]; }"
    assert values(text) == {"a": (1, 2, 3)}


def test_a_broken_field_costs_only_itself():
    record = records("def a { int x = !div(1, 0); int y = 2; }")["a"]
    assert record.field("y") == 2
    with pytest.raises(EvaluationError):
        record.field("x")
