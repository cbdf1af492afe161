"""Runs a lit test's RUN lines with Bash: to judge the test, or to learn what its CHECK lines should say."""

import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from mlir_analysis import Document
from mlir_analysis.lit.filecheck.calls import own_calls
from mlir_analysis.lit.filecheck.patterns import PATH
from mlir_analysis.lit.filecheck.writing import ChecksError, Output
from mlir_analysis.lit.run_lines import run_lines
from mlir_analysis.lit.script import capture_script, why_not_runnable

from .processes import Process

_LONGEST_MESSAGE = 500


@dataclass
class LitOptions:
    """What a project's lit configuration would supply."""

    substitutions: dict[str, str] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    """Where to look for programs before PATH."""
    timeout: float = 300.0

    def within(self, root: str | None) -> "LitOptions":
        """With its relative folders counted from `root`, or from the current one."""
        folders = [os.path.abspath(os.path.join(root or "", os.path.expanduser(each))) for each in self.folders]
        return replace(self, folders=folders)


class LitRun:
    """A script that has been started, in a temporary folder. Get one with `running`."""

    def __init__(self, script: str, path: str, text: str | None, options: LitOptions, folder: Path) -> None:
        name = Path(path).name
        self.outputs, scratch = folder / "outputs", folder / "test"
        self.file = path if text is None else str(scratch / name)
        """What `%s` stands for."""
        self.outputs.mkdir()
        scratch.mkdir()
        if text is not None:
            Path(self.file).write_bytes(text.encode(errors="surrogateescape"))
        variables: Mapping[str, str] = {
            "LIT_FILE": self.file,
            "LIT_FOLDER": os.path.dirname(path) or str(scratch),
            "LIT_TEMP_FILE": str(scratch / f"{name}.tmp"),
            "LIT_TEMP_FOLDER": str(scratch),
            "LIT_OUTPUTS": str(self.outputs),
            "PATH": os.pathsep.join([*options.folders, os.environ.get("PATH", "")]),
        }
        # This program need not be installed: an editor's extension brings its own copy.
        folders = list(map(os.path.abspath, sys.path))
        itself = f"import sys; sys.path[:] = {folders!r}; from mlir_lens.cli import main; sys.exit(main())"
        own = f'mlir-lens() {{ {shlex.join([sys.executable, "-c", itself])} "$@"; }}'
        missing = 'command_not_found_handle() { echo "$1: not found" >&2; return 127; }'
        (folder / "script").write_bytes(f"{own}\n{missing}\n{script}\n".encode(errors="surrogateescape"))
        self.process = Process(
            ["bash", str(folder / "script")], folder / "log", options.timeout, variables, str(scratch)
        )

    def saved(self, name: str) -> str | None:
        """A file that the script left in `$LIT_OUTPUTS`."""
        file = self.outputs / name
        return file.read_text(encoding="utf-8", errors="surrogateescape") if file.exists() else None


@contextmanager
def running(script: str, path: str, text: str | None, options: LitOptions) -> Iterator[LitRun]:
    """Runs a script on the test at an absolute path, or on `text` in its place. On leaving, it is ended."""
    folder = Path(tempfile.mkdtemp(prefix="mlir-lens-"))
    try:
        run = LitRun(script, path, text, options, folder)
        try:
            yield run
        finally:
            run.process.stop()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class Capture:
    """Finds out what a test's RUN lines give to FileCheck."""

    def __init__(self, document: Document, options: LitOptions) -> None:
        """Raises `ChecksError` if there is nothing to run."""
        runs = list(run_lines(document.lines))
        self._document, self._options, self._calls = document, options, own_calls(runs)
        if verdict := why_not_runnable(runs):
            raise ChecksError(f"The RUN lines cannot be run: {verdict.partition('(')[2].removesuffix(')')}")
        if all(call.is_negated for _, call in self._calls):
            raise ChecksError(
                "No RUN line runs FileCheck on this file. Add one like `// RUN: mlir-opt %s | FileCheck %s`"
            )
        self.script = capture_script(document.lines, options.substitutions)
        self.text = "\n".join(document.lines).removeprefix("\ufeff")

    def outputs(self, run: LitRun) -> list[Output]:
        """Once the script has ended."""
        if run.process.timed_out:
            raise ChecksError(f"The RUN lines were stopped after {self._options.timeout:g} s")
        found = []
        for number, (line, call) in enumerate(self._calls):
            if call.is_negated:
                continue
            messages = run.saved(f"{line.line}.failed")
            failure = "" if messages is None else _gist(messages.replace(run.file, Path(run.file).name))
            text = (run.saved(str(number)) or "").replace(run.file, PATH)
            found.append(Output(line.line, call, self._document.reread(text, split=True), failure))
        return found


def _gist(messages: str) -> str:
    lines = messages.strip().split("\n")
    return next((line for line in lines if "error" in line.lower()), lines[0])[:_LONGEST_MESSAGE] or "it said nothing"
