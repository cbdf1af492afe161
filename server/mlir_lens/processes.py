"""Runs a user's program with a time limit, and ends it together with all that it started."""

import os
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path


def kill_group(pid: int) -> None:
    """Ends a process that was started in a session of its own. It is often a script around the real tool."""
    with suppress(OSError):
        if os.name == "nt":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
        else:
            os.killpg(pid, signal.SIGKILL)


class Process:
    """A program that has been started. What it prints goes to a file, so that it never waits for a reader."""

    def __init__(
        self,
        command: Sequence[str],
        log: Path,
        timeout: float,
        variables: Mapping[str, str] | None = None,
        folder: str | None = None,
    ) -> None:
        with log.open("wb") as stream:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                cwd=folder,
                env={**os.environ, **(variables or {})},
                start_new_session=True,
            )
        self._log = log
        self.timed_out = False
        self._timer = threading.Timer(min(timeout, threading.TIMEOUT_MAX), self._time_out)
        self._timer.daemon = True
        self._timer.start()

    def wait(self) -> int:
        """Its exit status, or minus the signal that ended it."""
        status = self._process.wait()
        self._timer.cancel()
        return status

    def output(self) -> str:
        """Its standard output and error, as they came."""
        return self._log.read_text(encoding="utf-8", errors="replace")

    def stop(self) -> None:
        """Ends it, and whatever it has left running."""
        kill_group(self._process.pid)
        self.wait()

    def _time_out(self) -> None:
        if self._process.poll() is None:
            self.timed_out = True
            kill_group(self._process.pid)
