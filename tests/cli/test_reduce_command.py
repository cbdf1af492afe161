"""`mlir-lens reduce`, with small shell scripts for tools."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the tools are shell scripts")

OPS = "".join(f'  "my.op{number}"() : () -> ()\n' for number in range(40))
TEXT = f"func.func @f() {{\n{OPS}  return\n}}\n"
SMALLEST = 'func.func @f() {\n  "my.op17"() : () -> ()\n  return\n}\n'


@pytest.fixture
def tool(tmp_path):
    (tmp_path / "in.mlir").write_text(TEXT)

    def write(body):
        (tmp_path / "tool").write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / "tool").chmod(0o755)

    return write


def test_a_script_in_the_current_folder(cli, tool, tmp_path):
    tool('grep -q op17 "$1"')
    result = cli("reduce", "in.mlir", "--test", "tool", "-o", "out.mlir")
    assert result.stderr.startswith("Reduced 43 lines to 4 in ")
    assert [(tmp_path / name).read_text() for name in ("in.mlir", "out.mlir")] == [TEXT, SMALLEST]


@pytest.mark.parametrize(
    ("action", "pattern"),
    [("echo 'error: -x is bad' >&2", "-x is (bad|wrong)"), ("kill -SEGV $$", "crashed with SIGSEGV")],
)
def test_a_message_or_a_crash_is_kept(cli, tool, action, pattern):
    tool(f'[ "$1" = --flag ] && grep -q op17 "$2" && {action}')
    assert cli("reduce", "in.mlir", "--match", pattern, "--", "./tool", "--flag").stdout == SMALLEST


def test_a_try_that_hangs_is_ended_and_does_not_count(cli, tool):
    tool('grep -q op17 "$1" || exit 1; grep -q op18 "$1" || sleep 600')
    result = cli("reduce", "in.mlir", "--test", "tool", "--timeout", "1", "-j", "8").stdout
    assert (result.count("my.op"), "op18" in result) == (2, True)


def test_a_reproducers_pipeline_goes_to_the_tool(cli, tool, tmp_path):
    section = '{-# external_resources: { mlir_reproducer: { pipeline: "any(good,bad)", disable_threading: true } } #-}'
    (tmp_path / "in.mlir").write_text(TEXT + section)
    tool('for file; do :; done; grep -q op17 "$file" && echo "$@"')
    result = cli("reduce", "in.mlir", "--match", r"^--pass-pipeline=\S*bad", "--", "./tool").stdout
    assert result.startswith(SMALLEST)
    assert 'pipeline: "any(bad)"' in result
    tool('grep -q op17 "$1" && echo "$MLIR_PIPELINE" | grep -q good')
    assert 'pipeline: "any(good)"' in cli("reduce", "in.mlir", "--test", "tool").stdout


@pytest.mark.parametrize(
    ("body", "arguments", "status", "message"),
    [
        ("echo why; exit 3", ["--test", "tool"], 1, "nothing to keep\n  $ "),
        ("echo why; exit 3", ["--test", "tool"], 1, "  why\n  [exit status 3]"),
        ("true", ["--test", "tool"], 1, "passes on an empty file"),
        ("true", ["--test", "missing"], 2, "cannot run missing"),
        ("true", ["--match", "x"], 2, "--match needs a tool"),
        ("true", ["--match", "(", "--", "./tool"], 2, "--match: missing )"),
    ],
)
def test_what_is_wrong_is_said_and_nothing_is_written(cli, tool, tmp_path, body, arguments, status, message):
    tool(body)
    result = cli("reduce", "in.mlir", "-o", "out.mlir", *arguments)
    assert (result.returncode, (tmp_path / "out.mlir").exists()) == (status, False)
    assert message in result.stderr


def test_the_input_is_never_the_output(cli, tool, tmp_path):
    tool('grep -q op17 "$1"')
    (tmp_path / "link.mlir").symlink_to("in.mlir")
    assert cli("reduce", "in.mlir", "--test", "tool", "-o", "link.mlir").returncode == 2
    assert (tmp_path / "in.mlir").read_text() == TEXT


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_the_best_so_far_survives_being_stopped(tool, tmp_path, stop):
    tool('grep -q op17 "$1" || exit 1; [ $(wc -l < "$1") -gt 20 ] || { echo "$$ $1" > stuck; exec sleep 600; }')
    command = [sys.executable, "-m", "mlir_lens", "reduce", "in.mlir", "--test", "tool", "-o", "out.mlir", "-j1"]
    # A shell's background job ignores Ctrl-C, and so would its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        while not (tmp_path / "stuck").exists() or not (stuck := (tmp_path / "stuck").read_text().split()):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(getattr(signal, stop))
        assert process.communicate()[1].startswith("Stopped. The best so far: 43 lines to 23")
    assert (process.returncode, (tmp_path / "out.mlir").read_text().count("\n")) == (130, 23)
    assert not os.path.exists(stuck[1])
    with pytest.raises(ProcessLookupError):
        os.kill(int(stuck[0]), 0)
