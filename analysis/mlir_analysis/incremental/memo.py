"""Answers that hold until a chunk is next edited. In a log of 500 passes, an edit spoils only one in 500."""

from collections.abc import Callable
from typing import TypeVar, cast

from ..ir.change import Change
from ..ir.chunk import Chunk
from .analysis import Analysis

T = TypeVar("T")


class _Memo(Analysis):
    def __init__(self, chunk: Chunk) -> None:
        super().__init__(chunk)
        self.answers: dict[object, object] = {}

    def update(self, change: Change) -> None:
        self.answers.clear()

    def advance(self, deadline: float) -> bool:
        return True


def remembered(function: Callable[[Chunk], T]) -> Callable[[Chunk], T]:
    """The answer may hold no absolute position, since an edit above the chunk moves it."""

    def recall(chunk: Chunk) -> T:
        answers = chunk.analysis(_Memo).answers
        if function not in answers:
            answers[function] = function(chunk)
        return cast(T, answers[function])

    return recall
