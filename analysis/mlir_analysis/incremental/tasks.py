"""Recursion without Python's stack, since regions nest 500 deep and call chains are longer still."""

import time
from collections.abc import Generator, Iterator
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

Task: TypeAlias = Generator["Task[Any] | None", Any, T]
"""Yields another task to get that one's result, or None to let the caller pause."""


def steps(task: Task[Any]) -> Iterator[None]:
    """Runs a task, pausing whenever it or one of its subtasks yields."""
    stack, result = [task], None
    while stack:
        try:
            subtask, result = stack[-1].send(result), None
        except StopIteration as done:
            stack.pop()
            result = done.value
        else:
            if subtask:
                stack.append(subtask)
            yield


def run_until(deadline: float, pending: Iterator[None] | None) -> Iterator[None] | None:
    """What is left of some steps once `time.perf_counter()` passes a deadline. None if they are done."""
    return pending if any(time.perf_counter() > deadline for _ in pending or ()) else None


def finish(task: Task[T]) -> T:
    """Runs a task without a pause, and gives its result."""
    results: list[T] = []

    def outer() -> Task[None]:
        results.append((yield task))

    for _ in steps(outer()):
        pass
    return results[0]
