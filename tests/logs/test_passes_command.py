"""`mlir-lens passes`, and logs in the other commands."""

import gzip
import json
import lzma

import pytest
from pass_logs import FOLDED, OTHER, PIPELINE, SUM, log, module

TEXT = log(*PIPELINE)
TABLE = """\
N  Line  Pass                          On              What it did
1     1  Inliner (inline)              builtin.module  unknown: not printed beforehand
2    12  CSE (cse)                     @f              unchanged
3    21  Canonicalizer (canonicalize)  @f              −1 arith.addi −1 arith.constant
4    28  SymbolDCE (symbol-dce)        builtin.module  unchanged
"""


@pytest.mark.parametrize(("name", "pack"), [("a.log", bytes), ("a.log.gz", gzip.compress), ("a.log.xz", lzma.compress)])
def test_the_table(cli, tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(TEXT.encode()))
    assert cli("passes", name).stdout == TABLE
    assert cli("check", name).stdout.startswith("0 errors")


@pytest.mark.parametrize(
    "data", [b"plain", gzip.compress(TEXT.encode())[:40], lzma.compress(TEXT.encode())[:40]], ids=len
)
@pytest.mark.parametrize("name", ["a.gz", "a.xz"])
def test_a_damaged_archive_is_named(cli, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    result = cli("passes", name)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert result.stderr.startswith(f"mlir-lens: {name}: ")


def test_an_archive_is_not_edited_in_place(cli, tmp_path):
    (tmp_path / "a.mlir.gz").write_bytes(packed := gzip.compress(SUM.encode()))
    assert cli("opt", "-i", "--strip-names", "a.mlir.gz").returncode == 2
    assert (tmp_path / "a.mlir.gz").read_bytes() == packed


def test_op_keeps_the_passes_that_changed_its_count(cli):
    [row] = json.loads(cli("passes", "-", "--op", "arith.addi", "--format", "json", stdin=TEXT).stdout)
    assert (row["number"], row["line"], row["options"]) == (3, 20, "max-iterations=10 top-down=true")
    assert row["counts"] == {"arith.addi": -1, "arith.constant": -1}
    assert cli("passes", "-", "--op", "arith.muli", stdin=TEXT).stdout == "No pass changed the count of arith.muli\n"


def test_one_diff(cli):
    lines = cli("passes", "-", "--diff", 3, stdin=TEXT).stdout.split("\n")
    assert lines[0] == "--- before Canonicalizer (canonicalize) on @f"
    assert [line[0] for line in lines[3:-1]] == [*" ---+   "]
    assert cli("passes", "-", "--diff", 2, stdin=TEXT).stdout == "CSE (cse) on @f: unchanged\n"


@pytest.mark.parametrize(
    ("arguments", "text", "reason"),
    [(["--diff", 5], TEXT, "from 1 to 4"), (["--diff", 1], TEXT, "both before and after"), ([], SUM, "no `IR Dump`")],
    ids=["number", "first", "no log"],
)
def test_what_cannot_be_shown(cli, arguments, text, reason):
    result = cli("passes", "-", *arguments, stdin=text)
    assert (result.returncode, result.stdout) == (2, "")
    assert reason in result.stderr


def test_a_tree_of_dumps_is_one_log(cli, tmp_path):
    files = {
        "0_inline.mlir": ("Inline", module(module(SUM, name="a"), module(SUM, name="b"))),
        "builtin_module_a/func_func_f/0_0_0_fold.mlir": ("Fold", SUM),
        "builtin_module_b/func_func_f/0_0_0_fold.mlir": ("Fold", FOLDED),
        "10_end.mlir": ("End", module(module(OTHER, name="a"), module(FOLDED, name="b"))),
        "2_dce.mlir": ("DCE", module(module(SUM, name="a"), module(FOLDED, name="b"))),
    }
    for name, (title, text) in files.items():
        (path := tmp_path / "tree/builtin_module_no-symbol-name" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(log((f"After {title}", text)))
    rows = json.loads(cli("passes", "tree", "--format=json").stdout)
    assert [(row["name"], row["on"], row["outcome"]) for row in rows[1:]] == [
        ("Fold", "@a::@f", "unchanged"),
        ("Fold", "@b::@f", "changed"),
        ("DCE", "builtin.module", "unchanged"),
        ("End", "builtin.module", "changed"),
    ]


def test_two_stages_of_a_program(cli, tmp_path):
    (tmp_path / "k.ttir").write_text(SUM)
    (tmp_path / "k.ttgir").write_text(FOLDED)
    assert cli("passes", "k.ttir", "k.ttgir").stdout.endswith("k.ttgir  @f  −1 arith.addi −1 arith.constant\n")


def test_a_folder_holds_flang_and_clang_files(cli, tmp_path):
    for name in "a.fir", "b.cir", "c.txt":
        (tmp_path / name).write_text(SUM)
    assert cli("check", ".").stdout.endswith("in 2 files\n")


def test_editing_a_log_in_place_keeps_all_that_is_not_ir(cli, tmp_path):
    text = "".join(f"08:00 {line}\n" for line in ["$ make", *log(("After A", SUM)).split("\n"), "done"])
    (tmp_path / "a.log").write_text(text.replace("%0, %0 : i32", '%0, %0 : i32 loc("a")'))
    assert cli("opt", "-i", "--strip-locations", "a.log").returncode == 0
    assert (tmp_path / "a.log").read_text() == text
