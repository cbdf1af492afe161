"""RUN lines, run by Bash."""

import os
import subprocess

import pytest

from marks import clean
from mlir_analysis.lit import run_lines as lit


def run(text, substitutions=None, chunk=None, file="a.mlir"):
    """The exit status, and the output less the echo of each line."""
    script = lit.script(clean(text).split("\n"), substitutions or {}, chunk)
    variables = {"LIT_FILE": file, "LIT_FOLDER": "tests", "LIT_TEMP_FILE": "a.tmp"}
    done = subprocess.run(["bash", "-c", script], env=os.environ | variables, capture_output=True, text=True)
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
    assert lit.only_between(["a", "// -----", "b", "// -----", "c"], 1, 3) == "\n\nb\n"
