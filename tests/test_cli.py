"""`check`, `opt` and `facts`."""

import json

import pytest

GOOD = "// A comment.\nfunc.func @f(%a: i32) -> i32 {\n\n  return %a : i32 // Another.\n}\n"
BAD = "func.func @g() {\n  my.op %nowhere\n}\n"


@pytest.mark.parametrize(
    "arguments", [["--help"], ["--version"], ["check", "--help"], ["opt", "--help"], ["facts", "--help"]]
)
def test_help_and_version(cli, arguments):
    run = cli(*arguments)
    assert (run.returncode, "mlir-lens" in run.stdout) == (0, True)


def test_check_shows_the_line_at_fault(cli):
    run = cli("check", "-", stdin=BAD)
    assert (run.returncode, run.stdout.splitlines()) == (
        1,
        [
            "-:2:9: error: `%nowhere` is not defined [value-undefined]",
            "    my.op %nowhere",
            "          ^~~~~~~~",
            "1 error, 0 warnings, 0 remarks in 1 file",
        ],
    )


def test_check_walks_a_folder_in_order_with_several_processes(cli, tmp_path):
    (tmp_path / "deep").mkdir()
    for name, text in {
        "a.mlir": BAD + "// Padding.\n" * 20_000,
        "b.txt": BAD,
        "c.ttir": GOOD,
        "deep/d.mlir": BAD,
    }.items():
        (tmp_path / name).write_text(text)
    found = json.loads(cli("check", "--format=json", "-j2", ".").stdout)
    assert [(each["file"], each["at"], each["end"]) for each in found] == [
        ("a.mlir", [1, 8], [1, 16]),
        ("deep/d.mlir", [1, 8], [1, 16]),
    ]


def test_check_as_sarif(cli, tmp_path):
    (tmp_path / "a b.mlir").write_text(BAD)
    [run] = json.loads(cli("check", "--format=sarif", "a b.mlir").stdout)["runs"]
    [result] = run["results"]
    assert (result["ruleId"], result["level"], run["tool"]["driver"]["rules"]) == (
        "value-undefined",
        "error",
        [{"id": "value-undefined"}],
    )
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.mlir"},
        "region": {"startLine": 2, "startColumn": 9, "endLine": 2, "endColumn": 17},
    }


@pytest.mark.parametrize("command", ["check", "opt", "facts"])
def test_a_missing_file_is_named(cli, command):
    run = cli(command, "gone.mlir")
    assert (run.returncode, run.stderr) == (2, "mlir-lens: gone.mlir: No such file or directory\n")


def test_a_file_past_the_limit_is_refused_unread(cli, tmp_path):
    with open(tmp_path / "huge.mlir", "wb") as file:
        file.truncate((1 << 30) + 1)
    assert "larger than 1 GB" in cli("check", "huge.mlir").stderr


@pytest.mark.parametrize(
    ("data", "cause"), [(GOOD.encode("utf-16"), "UTF-16"), (b"ML\xefR\x0dMLIR22\x00\x01", "bytecode")]
)
def test_binary_input_gets_one_message(cli, tmp_path, data, cause):
    (tmp_path / "a.mlir").write_bytes(data)
    [found] = json.loads(cli("check", "--format=json", "a.mlir").stdout)
    assert cause in found["message"]


def test_opt_drops_comments_and_goes_on_after_a_failed_chunk(cli):
    run = cli("opt", "-split-input-file", stdin=f"{BAD}// -----\n{GOOD}")
    assert (run.returncode, run.stdout) == (1, "// -----\nfunc.func @f(%a: i32) -> i32 {\n  return %a : i32\n}\n")
    assert "<stdin>:2:9: error" in run.stderr


def test_opt_keeps_line_ends_and_bytes(cli, tmp_path):
    (tmp_path / "in.mlir").write_bytes(b'\xef\xbb\xbf// caf\xe9\r\nmy.op "caf\xe9 // no comment"\r\n')
    assert cli("opt", "in.mlir", "-o", "out.mlir").returncode == 0
    assert (tmp_path / "out.mlir").read_bytes() == b'my.op "caf\xe9 // no comment"\r\n'


def test_opt_does_not_overwrite_a_file_after_a_failure(cli, tmp_path):
    (tmp_path / "a.mlir").write_text(BAD)
    assert cli("opt", "a.mlir", "-o", "a.mlir").returncode == 1
    assert (tmp_path / "a.mlir").read_text() == BAD


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("my.op %a // expected-error {{not defined}}", 0),
        ("// expected-error @+2 {{`%a`}}\n\nmy.op %a", 0),
        ("my.op %a\n// expected-error@-1 {{`%a`}}", 0),
        ("// expected-error @below {{`%a`}}\n// expected-error @below {{`%b`}}\nmy.op %a, %b", 0),
        ("my.op %a\n// expected-error-re @above {{`%{{[a-z]}}` is}}", 0),
        ("%a = my.op // expected-note {{Defined here}}\n%a = my.op // expected-error {{already}}", 0),
        ("my.op %a // expected-error {{something else}}", 1),
        ("my.op %a // expected-warning {{not defined}}", 1),
        ("my.op // expected-error {{not defined}}", 1),
        ("my.op %a", 1),
    ],
)
def test_opt_verifies_diagnostics(cli, text, status):
    assert cli("opt", "--verify-diagnostics", stdin=text).returncode == status


def test_facts_has_one_object_for_each_chunk_even_a_broken_one(cli):
    text = 'func.func @f() -> i8 {\n  %r:2 = "my.op"() : () -> (i1, i8)\n  return %r#1 : i8\n}\n// -----\nmy.op (\n'
    first, second = map(json.loads, cli("facts", "-", stdin=text).stdout.splitlines())
    wanted = {
        "at": [1, 2],
        "index": 1,
        "op": "my.op",
        "type": "i8",
        "uses": [[2, 9]],
        "output": True,
        "name": "my.op:1",
    }
    assert first["values"][1].items() >= wanted.items()
    assert [(each["at"], each["code"]) for each in second["diagnostics"]] == [([5, 6], "syntax-bracket")]


@pytest.mark.parametrize("arguments", [("shapes", "-", "--bind", "x=8"), ("graph", "-", "%x")])
def test_an_unreadable_file_is_blamed_and_not_the_name_sought_in_it(cli, arguments):
    done = cli(*arguments, stdin="func.func @main(%x: tensor<?xf32>) {\0\n}")
    assert (done.returncode, done.stdout) == (1, "")
    assert "NUL bytes" in done.stderr
    assert "called" not in done.stderr
