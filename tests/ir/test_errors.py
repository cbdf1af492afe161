"""Each mistake gives one error, at its place."""

import pytest

from marks import unmark, value
from mlir_analysis import parse, report
from mlir_analysis.analyses.verification import chunk_errors
from mlir_analysis.ir.diagnostic import Severity

BEFORE = "module {\n  func.func @f(%a: i32) -> i32 {\n    %b = arith.addi %a, %a : i32\n"
AFTER = "\n    %c = arith.muli %b, %a : i32\n    return %c : i32\n  }\n  func.func private @g()\n}\n"


def diagnostics(document, **options):
    return report.diagnostics(document, report.ReportOptions(**options))


def errors(text):
    return [(each.code, each.span.start) for each in diagnostics(parse(text)) if each.severity is Severity.ERROR]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("syntax-bracket", '%x = "my.op"¦(%a'),
        ("syntax-bracket", '%x = "my.op"(%a) ¦{size = 1'),
        ("syntax-bracket", "%x = my.op %a¦) : i32"),
        ("syntax-string", '%x = ¦"my.op'),
        ("syntax-unclosed-region", "scf.execute_region ¦{"),
        ("syntax-stray-brace", "¦}"),
        ("syntax-op", "¦%x"),
        ("syntax-op", '%x = "my.op"(%a¦)'),
        ("syntax-op", '%x = "my.op"(%a) : ¦() -> i32'),
        ("syntax-op", '¦%x, %y = "my.op"() : () -> i32'),
        ("syntax-op", "%x = arith.addi %a¦,"),
        ("syntax-op", "scf.yield %a, %¦b"),
        ("syntax-type", '%x = "my.op"() : () -> ¦tensr<f32>'),
        ("syntax-limit", "¦%x:999999999 = my.op"),
        ("value-undefined", "%x = my.op ¦%nowhere, %a : i32"),
        ("value-undefined", "%x = my.loop ¦%nowhere, %a {\n      my.end\n    }"),
        ("value-undefined", "%x = my.op ¦%b#1"),
        ("value-undefined", "builtin.module {\n      my.op ¦%a\n    }"),
        ("value-redefined", "¦%b = my.op"),
        ("value-redefined", "scf.execute_region {\n      ¦%b = my.op\n    }"),
        ("value-order", "my.op ¦%c"),
        ("value-type", '"my.op"(¦%b) : (i64) -> ()'),
        ("symbol-undefined", "call ¦@nobody() : () -> ()"),
        ("symbol-undefined-block", "cf.br ¦^nowhere"),
        ("symbol-undefined-alias", '"my.op"() : () -> ¦!nothing'),
        ("symbol-undefined-alias", "my.op loc(¦#nowhere)"),
    ],
)
def test_one_error_and_the_rest_still_works(code, line):
    text, [at] = unmark(f"{BEFORE}    {line}{AFTER}")
    assert errors(text) == [(code, at)]
    assert [user.name for user in value(parse(text).chunks[0], "%c").users][-1:] == [
        "func.return"
    ] or code == "value-order"


def test_every_stage_of_typing_an_op_gives_at_most_one_error():
    op = '%x = "tf.Add"(%a, %b) <{axis = [1, 2]}> {name = "n"} : (i32, i32) -> tensor<4xf32> loc("here")'
    for size in range(len(op) + 1):
        found = errors(f"{BEFORE}    {op[:size]}{AFTER}")
        assert [at[0] for _, at in found] in ([], [3]), op[:size]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("symbol-redefined", "func.func private @f()\nfunc.func private ¦@f()"),
        ("symbol-redefined-block", "func.func @f() {\n^a:\n  return\n¦^a:\n  return\n}"),
        ("symbol-redefined-alias", "!t = i1\n¦!t = i8"),
        ("syntax-alias", "¦!t ="),
        ("syntax-unclosed-region", "func.func @f() ¦{\n  return\n\nfunc.func @g() {\n  return\n}"),
        ("syntax-unclosed-region", 'module ¦{\n  my.op loc(#a)\n#a = loc("a")'),
        ("syntax-binary", "¦ML\xefR\x0b\x00"),
        ("syntax-binary", "%¦\x00a\x00"),
        ("syntax-limit", "my.op {\n" * 500 + "my.op ¦{\n" + "}\n" * 501),
        ("syntax-limit", "my.op " + "(" * 500 + "¦" + "(" * 5000),
    ],
)
def test_errors_at_the_top_level(code, text):
    text, [at] = unmark(text)
    assert errors(text) == [(code, at)]


@pytest.mark.parametrize("blank", ["\x1f", "\xa0", "\u3000"])
def test_a_blank_that_mlir_does_not_allow(blank):
    error, *_ = diagnostics(parse(f"{blank}\nmy.op\n{blank}\n"))
    assert (error.span.start, f"U+{ord(blank):04X}" in error.message) == ((0, 0), True)


def test_an_unindented_file_gets_one_error_too():
    assert errors('a.b {\na.c {\n"a.d"() {x = 1} : (\n}\n}') == [("syntax-bracket", (2, 18))]


def test_colour_codes_are_named():
    error, *_ = diagnostics(parse("\x1b[1m%a = my.op\x1b[0m"))
    assert "colour codes" in error.message


def test_two_spellings_of_one_type_do_not_differ():
    assert errors('%a = "my.op"() : () -> memref<4xf32, 0>\n"my.op"(%a) : (memref<4xf32>) -> ()') == []


def test_aliases_that_double_at_each_step_are_not_expanded_for_ever():
    aliases = "".join(f"!t{n + 1} = tuple<!t{n}, !t{n}>\n" for n in range(80))
    [chunk] = parse(f'!t0 = i1\n{aliases}%a = "my.op"() : () -> !t80').chunks
    assert (chunk_errors(chunk), len(value(chunk, "%a").type) < 40_000) == ([], True)


def test_an_expected_error_is_shown_as_met():
    [met, other] = sorted(
        diagnostics(parse("// expected-error @+1 {{not defined}}\nmy.op %a\nmy.op %b")), key=lambda each: each.span
    )
    assert (met.severity, met.message, other.severity) == (
        Severity.HINT,
        "As expected: `%a` is not defined",
        Severity.ERROR,
    )


def test_the_cap_holds_across_chunks():
    chunk = "func.func @f(%a: tensor<?xf32>) {\n  %b = stablehlo.concatenate %a, %a, dim = 0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>\nreturn }\n"
    found = diagnostics(parse("// -----\n".join([chunk] * 9)), cap=2)
    assert [(each.code, each.span.start[0]) for each in found] == [
        ("shape-computed", 1),
        ("shape-computed", 5),
        ("more", 9),
    ]
    assert found[-1].message.startswith("7 more")


def test_the_cap_spares_errors_and_says_how_many_it_hid():
    document = parse("my.op %a\n" * 5 + "call @g() : () -> ()\n" * 3)
    found = diagnostics(document, cap=2, severities={"value": Severity.WARNING})
    assert [each.code for each in found] == ["symbol-undefined"] * 3 + ["value-undefined"] * 2 + ["more"]
    assert found[-1].message.startswith("3 more")
