"""The two kinds of test that `reduce` takes: a script, and a tool whose output must match a pattern."""

import os
import re
import shlex
import shutil
import signal
import tempfile
from dataclasses import dataclass
from pathlib import Path

from mlir_analysis.reduction.reproducer import pipeline_of, tool_flags

from ..processes import Process
from .files import InputError

# `--pass-pipeline=...` or `-run-reproducer`
_HAS_PIPELINE = re.compile(r"--?(?:pass-pipeline|run-reproducer)\b")


@dataclass
class Test:
    """How to tell whether a candidate is still of interest."""

    command: list[str]
    pattern: re.Pattern[str] | None
    """What the command must print. Without one, it must exit with 0."""
    file_name: str
    """What each candidate is called. Some tools go by the suffix."""
    timeout: float
    uses_pipeline: bool = True
    report: str = ""
    """What the latest try ran and printed, while `is_reported` holds."""
    is_reported: bool = True

    def start(self, text: str) -> "Try":
        """Starts the test on a text."""
        return Try(self, text)

    def command_for(self, path: str, text: str) -> list[str]:
        """`{}` stands for the candidate, which otherwise comes last. `{pipeline}` is a reproducer's pipeline."""
        words = self.command
        if self.pattern is None:
            return [*words, path]
        is_placed = any("{pipeline}" in word or _HAS_PIPELINE.match(word) for word in words)
        flags = tool_flags(text) if self.uses_pipeline and not is_placed else []
        filled = [path if word == "{}" else word.replace("{pipeline}", pipeline_of(text) or "") for word in words]
        return [*filled, *flags] if "{}" in words else [*filled, *flags, path]


class Try:
    """One run of a test, on a file in a folder of its own."""

    def __init__(self, test: Test, text: str) -> None:
        self._test = test
        self._folder = Path(tempfile.mkdtemp(prefix="mlir-lens-reduce-"))
        try:
            path = self._folder / test.file_name
            path.write_bytes(text.encode(errors="surrogateescape"))
            self._command = test.command_for(str(path), text)
            variables = {"MLIR_PIPELINE": pipeline_of(text) or ""}
            self._process = Process(self._command, self._folder / ".output", test.timeout, variables)
        except BaseException as error:
            shutil.rmtree(self._folder, ignore_errors=True)
            if isinstance(error, OSError):
                raise InputError(f"cannot run {test.command[0]}: {error.strerror}") from error
            raise

    def passes(self) -> bool:
        """Waits for the command. How it ended is one more line of its output, so that a pattern can ask for a crash."""
        test, status = self._test, self._process.wait()
        if test.pattern is None and not test.is_reported:
            return status == 0
        output = self._process.output().removesuffix("\n") + "\n" + self._ending(status)
        if test.is_reported:
            test.report = f"$ {shlex.join(self._command)}\n{output.lstrip(os.linesep)}"
        # The folder's name is random, and must not match by chance.
        return bool(test.pattern.search(output.replace(f"{self._folder}{os.sep}", ""))) if test.pattern else status == 0

    def cancel(self) -> None:
        """Ends the command, and removes the candidate."""
        self._process.stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _ending(self, status: int) -> str:
        if self._process.timed_out:
            return "[timed out]"
        if -status in signal.Signals.__members__.values():
            return f"[crashed with {signal.Signals(-status).name}: {signal.strsignal(-status)}]"
        return f"[exit status {status}]"
