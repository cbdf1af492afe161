"""`mlir-lens ops`, and `--definitions` on every command."""

import json
import subprocess
import sys

import pytest

from definitions.td_files import toy_project
from mlir_analysis import DefinitionsWarning, load_definitions, parse
from mlir_lens.cli import _COMMANDS

ADD = """def AddOp : Op<Toy, "add", [Pure]> {
  let summary = "Adds up";
  let description = [{ Element by element.\x1b[2J }];
  let arguments = (ins I1:$lhs, Variadic<AnyType>:$rest, OptionalAttr<StrAttr>:$label);
  let results = (outs AnyType:$sum);
  let regions = (region SizedRegion<1>:$body);
}
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def test_json_names_each_part(cli, tmp_path):
    toy_project(tmp_path / "toy", ADD)
    [op] = json.loads(cli("ops", "toy", "--definitions", "toy", "--format", "json").stdout)
    names = [[part["name"] for part in op[heading]] for heading in ("operands", "attributes", "results", "regions")]
    assert (op["name"], op["summary"], names) == ("toy.add", "Adds up", [["lhs", "rest"], ["label"], ["sum"], ["body"]])


def test_one_op_is_explained(cli, tmp_path):
    toy_project(tmp_path / "toy", ADD)
    page = cli("ops", "toy.add", "--definitions", "toy").stdout
    assert page.startswith("toy.add: Adds up\n\noperands:\n  lhs   a bit\n  rest  variadic")
    assert "Element by element.?[2J" in page
    assert page.endswith("Toy.td:3\n")


def test_the_earlier_folder_wins(cli, tmp_path):
    toy_project(tmp_path / "a", ADD)
    toy_project(tmp_path / "b", ADD.replace("Adds up", "Sums"))
    assert cli("ops", "toy", "--definitions", "b", "--definitions", "a").stdout == "toy.add  Sums\n"


def test_shipped_facts_need_no_folder(cli):
    assert "https://mlir.llvm.org/docs/Dialects/ArithOps/#arithaddf" in cli("ops", "arith.addf").stdout
    assert cli("ops", "arith.addu").stdout == "arith.addui_extended\n"
    assert {line.partition(".")[0] for line in cli("ops", "tf").stdout.splitlines()} == {"tf"}
    assert "!llvm.ptr" in cli("ops", "!llvm").stdout.split()


def test_an_unknown_name_or_folder(cli):
    run = cli("ops", "arith.adf")
    assert (run.returncode, run.stderr) == (
        2,
        "mlir-lens: nothing is known of 'arith.adf'; did you mean 'arith.addf'?\n",
    )
    run = cli("check", "-", "--definitions", "nowhere")
    assert (run.returncode, run.stderr) == (2, "mlir-lens: --definitions nowhere: no such folder\n")


@pytest.mark.parametrize("command", _COMMANDS)
def test_every_command_has_the_option(cli, command):
    assert "--definitions DIR" in cli(command, "--help").stdout


def test_problems_are_told_with_their_lines(cli, tmp_path):
    toy_project(tmp_path / "toy", ADD + "def Broken : { ;\n")
    run = cli("ops", "toy", "--definitions", "toy")
    assert (run.stdout, "Toy.td:10: warning: " in run.stderr) == ("toy.add  Adds up\n", True)
    with pytest.warns(DefinitionsWarning):
        load_definitions(tmp_path / "toy")


def test_the_library_reads_with_definitions(tmp_path):
    registry = load_definitions(toy_project(tmp_path / "toy", ADD))
    [op] = parse('"toy.add"() : () -> ()', registry=registry).chunks[0].body.walk()
    assert op.form.definition.declaration.summary == "Adds up"


def test_ordinary_files_do_not_import_the_reader():
    program = (
        "import sys, mlir_analysis as m; m.diagnostics(m.parse('%0 = arith.addi %0, %0 : i32')); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert [each for each in modules if "tablegen" in each or each == "lark"] == []
