"""RUN lines, run by Bash."""

import os
import subprocess

import pytest

from marks import clean
from mlir_analysis.lit.one_chunk import chunk_command, chunk_text
from mlir_analysis.lit.script import script


def run(text, substitutions=None, chunk=None, file="a.mlir"):
    """The exit status, and the output less the echo of each line."""
    commands = script(clean(text).split("\n"), substitutions or {}, chunk)
    variables = {"LIT_FILE": file, "LIT_FOLDER": "tests", "LIT_TEMP_FILE": "a.tmp"}
    done = subprocess.run(["bash", "-c", commands], env=os.environ | variables, capture_output=True, text=True)
    return done.returncode, [line for line in done.stdout.splitlines() if not line.startswith("RUN at line")]


def test_lines_are_continued_and_run_in_order():
    text = """
        // RUN: echo %s \\
        // RUN:   %S/b %t 100%%s
        module {}
        // RUN: echo again # and a comment
    """
    assert run(text) == (0, ["a.mlir tests/b a.tmp 100%s", "again", "PASS"])


def test_a_failure_anywhere_in_a_pipe_ends_the_run():
    assert run("// RUN: (exit 3) | cat\n// RUN: echo late") == (1, ["FAIL (exit status 3)"])


@pytest.mark.parametrize("written", ["%s", '"%s"', "'%s'"])
def test_a_file_name_stays_one_word_of_text(written):
    name = 'it\'s "a" $HOME `b` * .mlir'
    assert run(f"// RUN: printf '[%%s]\\n' {written}", file=name) == (0, [f"[{name}]", "PASS"])


def test_substitutions_replace_whole_words():
    found = run("// RUN: tf-opt my-tf-opt tf-opt2 lib%ext %extra", {"tf-opt": "echo", "%ext": ".so"})
    assert found == (0, ["my-tf-opt tf-opt2 lib.so %extra", "PASS"])


@pytest.mark.parametrize(
    ("flags", "chunk", "is_checked"),
    [
        ("", "// CHECK-LABEL: @f", True),
        ("", "// expected-error {{no}}", False),
        ("--check-prefixes=A,B", "// B-NEXT: x", True),
        ("--check-prefix A", "// CHECK: x\n// NOT-A: y", False),
    ],
)
def test_filecheck_is_left_out_for_a_chunk_with_nothing_to_check(flags, chunk, is_checked):
    text = f'// RUN: echo output | FILECHECK_OPTS="" FileCheck %s {flags}'
    assert run(text, {"FileCheck": "sed s/output/checked/ #"}, chunk)[1][0] == ("checked" if is_checked else "output")


def test_a_chunk_keeps_its_line_numbers():
    assert chunk_text(["a", "// -----", "b", "// -----", "c"], [range(1), range(1, 3), range(3, 5)], 1) == "\n\nb\n"


def test_a_last_line_that_ends_in_a_backslash_fails_the_test():
    status, [verdict] = run("// RUN: true\n// RUN: false \\\nmodule {}")
    assert (status, verdict) == (1, "FAIL (the command at line 2 ends in a backslash, and nothing continues it)")


def test_definitions_and_line_numbers_are_substituted_until_the_end():
    text = """
        // DEFINE: %{word} = one
        // DEFINE: %{say} = echo \\
        // DEFINE:   %{word}
        // RUN: %{say} %(line+1)
        // REDEFINE: %{word} = two
        // RUN: %{say}
        // END.
        // RUN: false
    """
    assert run(text) == (0, ["one 5", "two", "PASS"])


@pytest.mark.parametrize(
    ("text", "status", "verdict"),
    [
        ("// XFAIL: *\n// RUN: false", 0, "XFAIL"),
        ("// XFAIL: *\n// RUN: true", 1, "FAIL"),
        ("// REQUIRES: asserts\n// RUN: false", 1, "UNRESOLVED"),
        ("// REQUIRES: asserts\n// RUN: true", 0, "PASS"),
        ("// RUN: %if asserts %{ true %}", 1, "UNRESOLVED"),
    ],
)
def test_a_condition_changes_the_verdict(text, status, verdict):
    found, output = run(text)
    assert (found, output[0].split()[0]) == (status, verdict)


@pytest.mark.parametrize(
    ("command", "text", "narrowed"),
    [
        ("x | FileCheck %s --check-prefixes=A,B", "// B: x", "x | FileCheck %s --check-prefixes=B"),
        ("x | FileCheck -check-prefix A %s -check-prefix=B", "// A: x", "x | FileCheck %s --check-prefixes=A"),
        ("x | FileCheck %s", "// CHECK-SMALL: x\n// COM: CHECK: y", "x"),
        ("x | FileCheck %s", "// CHECK-NOT: x", "x | FileCheck %s --allow-empty"),
        ("x > %t && FileCheck %s < %t && y", "", "x > %t && true && y"),
        ("x | FileCheck %S/whole.txt", "// CHECK: x", "x"),
    ],
)
def test_filecheck_gets_only_the_prefixes_of_a_chunk(command, text, narrowed):
    assert chunk_command(command, text) == narrowed


def test_a_chunk_need_not_be_the_one_that_fails():
    assert run("// RUN: not true", chunk="module {}") == (0, ["PASS"])


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        ("CHECK: [[A]]", [0, 3]),
        ("CHECK: [[B]]", [0, 1, 3]),
        ("CHECK: [[#N + 1]]", [2, 3]),
        ("CHECK-NEXT: x", [2, 3]),
        ("CHECK: [[A:.*]] [[A]] [[@LINE]]", [3]),
        ("CHECK{LITERAL}: [[A]]", [3]),
    ],
)
def test_a_chunk_is_run_with_those_that_its_checks_rest_on(last, kept):
    checks = ["CHECK: [[A:.*]]", "CHECK: [[A]] [[B:.*]]", "CHECK: [[#%x,N:]]", last]
    lines = [line for number, check in enumerate(checks) for line in ("// -----", f"// {check}", f"op{number}")]
    lines[0] = "// RUN: x-opt -split-input-file %s | FileCheck %s"
    text = chunk_text(lines, [range(start, start + 3) for start in range(0, 12, 3)], 3)
    assert [number for number in range(4) if f"op{number}" in text] == kept
    assert text.count("// -----") == len(kept) - 1


def test_checks_above_a_separator_bring_in_the_chunk_that_they_are_about():
    lines = ["// RUN: x | FileCheck %s", "// CHECK-LABEL: @b", "// -----", "module @a", "// -----", "module @b"]
    assert chunk_text(lines, [range(2), range(2, 4), range(4, 6)], 0).split("\n")[2:6] == ["", "", *lines[4:]]
