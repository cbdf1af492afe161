"""Runs a lit test's RUN lines with Bash: to judge the test, or to learn what its CHECK lines should say."""

import os
import shlex
import sys
import tempfile
import threading
from pathlib import Path
from typing import NamedTuple

from mlir_analysis import Document, TextEdit
from mlir_analysis.lit.filecheck.calls import own_calls
from mlir_analysis.lit.filecheck.patterns import PATH
from mlir_analysis.lit.filecheck.writing import ChecksError, Output, write_checks
from mlir_analysis.lit.run_lines import run_lines
from mlir_analysis.lit.script import capture_script, script, why_not_runnable
from mlir_analysis.lit.verdict import Verdict, read_verdict

from .lit_options import LitOptions
from .processes import Process

_LONGEST_MESSAGE = 500


class TestResult(NamedTuple):
    """A verdict, with all that was printed."""

    verdict: Verdict
    log: str
    output: str
    """What FileCheck was last given through a pipe."""


class _Ended(NamedTuple):
    """What a script left."""

    file: str
    """What `%s` stood for."""
    log: str
    saved: dict[str, str]
    """The files in `$LIT_OUTPUTS`."""
    timed_out: bool


class LitRunner:
    """Runs the test at an absolute path. Its methods wait for the tools, and raise `OSError` without Bash."""

    def __init__(self, path: str, options: LitOptions) -> None:
        self._path, self._options = path, options
        self._lock = threading.Lock()
        self._process: Process | None = None
        self._is_cancelled = False

    def cancel(self) -> None:
        """Ends what is running, from any thread. Nothing is started after that."""
        with self._lock:
            self._is_cancelled = True
            if self._process:
                self._process.stop()

    def judge(self, lines: list[str], text: str | None, is_chunk: bool = False) -> TestResult:
        """Runs the RUN lines among `lines` on a text, or else on the file itself."""
        commands = script(lines, self._options.substitutions, text if is_chunk else None, keeps_input=True)
        ended = self._run(commands, text)
        verdict = Verdict("failed", None, self._too_slow) if ended.timed_out else read_verdict(ended.log, ended.file)
        return TestResult(verdict, ended.log.replace(ended.file, self._path), ended.saved.get("last", ""))

    def write_checks(self, document: Document, line: int | None) -> list[TextEdit]:
        """Edits that give the chunk at a line, or all, checks of what is printed now. Raises `ChecksError`.

        The test is then run with them, since only FileCheck can say how they and the other chunks' checks combine.
        """
        edits = write_checks(document, self._outputs(document), line)
        new = document.buffer.preview(edits)
        lines = new.split("\n")
        verdict = self.judge(lines, new).verdict
        if verdict.status == "passed" or verdict.row is None or not 0 <= verdict.row < len(lines):
            return edits
        failed = lines[verdict.row]
        if (
            _is_written(verdict.row, edits)
            or self.judge(document.lines, "\n".join(document.lines)).verdict.status == "passed"
        ):
            cause = "The tool may print something else each time" if line is None else "Write those of the whole file"
            raise ChecksError(
                f"With the new checks the test would fail at `{failed.strip()[:_LONGEST_MESSAGE]}`. {cause}"
            )
        return edits

    @property
    def _too_slow(self) -> str:
        return f"The RUN lines were stopped after {self._options.timeout:g} s"

    def _outputs(self, document: Document) -> list[Output]:
        runs = list(run_lines(document.lines))
        calls = [(number, run, call) for number, (run, call) in enumerate(own_calls(runs)) if not call.is_negated]
        if verdict := why_not_runnable(runs):
            raise ChecksError(f"The RUN lines cannot be run: {verdict.partition('(')[2].removesuffix(')')}")
        if not calls:
            raise ChecksError(
                "No RUN line runs FileCheck on this file. Add one like `// RUN: mlir-opt %s | FileCheck %s`"
            )
        ended = self._run(capture_script(document.lines, self._options.substitutions), "\n".join(document.lines))
        if ended.timed_out:
            raise ChecksError(self._too_slow)
        found = []
        for number, run, call in calls:
            messages = ended.saved.get(f"{run.line}.failed")
            failure = "" if messages is None else _gist(messages.replace(ended.file, Path(ended.file).name))
            text = ended.saved.get(str(number), "").replace(ended.file, PATH)
            found.append(Output(run.line, call, document.reread(text, split=True), failure))
        return found

    def _run(self, commands: str, text: str | None) -> _Ended:
        with tempfile.TemporaryDirectory(prefix="mlir-lens-", ignore_cleanup_errors=True) as temporary:
            folder, name = Path(temporary), Path(self._path).name
            outputs, scratch = folder / "outputs", folder / "test"
            outputs.mkdir()
            scratch.mkdir()
            file = self._path if text is None else str(scratch / name)
            if text is not None:
                Path(file).write_bytes(text.encode(errors="surrogateescape"))
            (folder / "script").write_bytes(f"{_preamble()}\n{commands}\n".encode(errors="surrogateescape"))
            variables = {
                "LIT_FILE": file,
                "LIT_FOLDER": os.path.dirname(self._path) or str(scratch),
                "LIT_TEMP_FILE": str(scratch / f"{name}.tmp"),
                "LIT_TEMP_FOLDER": str(scratch),
                "LIT_OUTPUTS": str(outputs),
                "PATH": os.pathsep.join([*self._options.folders, os.environ.get("PATH", "")]),
            }
            with self._lock:
                if self._is_cancelled:
                    raise InterruptedError("The run was cancelled")
                command = ["bash", str(folder / "script")]
                process = self._process = Process(
                    command, folder / "log", self._options.timeout, variables, str(scratch)
                )
            try:
                process.wait()
            finally:
                process.stop()
                self._process = None
            saved = {each.name: each.read_text("utf-8", "surrogateescape") for each in outputs.iterdir()}
            return _Ended(file, process.output(), saved, process.timed_out)


def _preamble() -> str:
    """This program need not be installed: an editor's extension brings its own copy."""
    folders = list(map(os.path.abspath, sys.path))
    itself = f"import sys; sys.path[:] = {folders!r}; from mlir_lens.cli import main; sys.exit(main())"
    return (
        f'mlir-lens() {{ {shlex.join([sys.executable, "-c", itself])} "$@"; }}\n'
        'command_not_found_handle() { echo "$1: not found" >&2; return 127; }'
    )


def _is_written(row: int, edits: list[TextEdit]) -> bool:
    """Whether some edits, in the order of the text, wrote what is now in a row."""
    shift = 0
    for (start, end), text in edits:
        if start[0] + shift <= row < start[0] + shift + text.count("\n"):
            return True
        shift += text.count("\n") - (end[0] - start[0])
    return False


def _gist(messages: str) -> str:
    lines = messages.strip().split("\n")
    return next((line for line in lines if "error" in line.lower()), lines[0])[:_LONGEST_MESSAGE] or "it said nothing"
