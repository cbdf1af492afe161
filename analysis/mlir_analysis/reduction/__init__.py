"""Makes a text as small as it can be while a test still passes on it.

Only candidates in which we find no new error are tried, so the test's time goes to those that have a chance.
"""

from collections.abc import Callable, Generator

from ..ir.document import Document
from . import attributes, lines, lists, ops, regions, reproducer
from .draft import AnyCut, Draft
from .search import Progress, Search, Try

__all__ = ["Progress", "ReductionError", "Try", "reduce", "reducing"]

_CUTS: list[AnyCut] = [
    lines.CHUNKS,
    lines.COMMENTS,
    attributes.ALL_LOCATIONS,
    reproducer.PASSES,
    ops.EVEN_SYMBOLS,
    ops.OPS,
    ops.SYMBOLS,
    ops.SLICES,
    regions.HOIST,
    regions.STRAIGHTEN,
    regions.DECIDE,
    regions.UNREACHED,
    regions.MERGE,
    ops.BYPASS,
    regions.EMPTY,
    lists.RESULTS,
    lists.OP_RESULTS,
    lists.OPERANDS,
    lists.BLOCK_ARGUMENTS,
    lists.ARGUMENTS,
    ops.OPS_IN_PLACE,
    attributes.CONSTANTS,
    attributes.ATTRIBUTES,
    attributes.LOCATIONS,
    attributes.ALIASES,
    attributes.RESOURCES,
    attributes.SECTIONS,
    lines.LINES,
    lines.NAMES,
    lines.INDENTATION,
]
"""In the order of a round: those that take away the most come first."""


class ReductionError(ValueError):
    """There is nothing to reduce. The message is for the user."""


def reducing(document: Document, start_try: Callable[[str], Try], jobs: int = 1) -> Generator[Progress, None, None]:
    """Reduces a document with up to `jobs` tries at once, and yields after each. The last text is the result.

    Raises `ReductionError` before the first if the test fails on the document, or passes on an empty text.
    """
    if document.refusal:
        raise ReductionError(document.refusal.message)
    draft = Draft(document)
    if not _passes(start_try(draft.text)):
        raise ReductionError("The test fails on the input, so there is nothing to keep")
    if _passes(start_try("")):
        raise ReductionError("The test passes on an empty file too, so it does not depend on the input")
    yield Progress(draft.text, 0, _CUTS[0].name)
    yield from Search(draft, _CUTS, start_try, jobs).run()


def reduce(document: Document, is_interesting: Callable[[str], bool]) -> str:
    """The smallest text found for which a function is true. The document stays as it is."""

    class Call:
        def __init__(self, text: str) -> None:
            self._text = text

        def passes(self) -> bool:
            return is_interesting(self._text)

        def cancel(self) -> None:
            """Nothing runs in the background."""

    text = ""
    for progress in reducing(document, Call):
        text = progress.text
    return text


def _passes(attempt: Try) -> bool:
    try:
        return attempt.passes()
    finally:
        attempt.cancel()
