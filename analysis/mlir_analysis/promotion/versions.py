"""Where each rewritten callee goes: over the original if nothing else needs that, or else into a private copy."""

from collections import Counter

from ..ir.chunk import Chunk
from ..ir.functions import enclosing_function, is_public, symbol_name
from ..ir.nodes import Op
from ..syntax.buffer import Buffer, TextEdit
from .function_text import FunctionText, defined_names
from .headers import rename_as_private
from .plan import PromotionPlan


class Versions:
    """The rewritten functions of one promotion, and the edits that put them in the text."""

    def __init__(self, plan: PromotionPlan, keeps_root: bool) -> None:
        """`keeps_root`: a copy of the promoted function stays as it was."""
        self.edits: list[TextEdit] = []
        self._chunk = plan.chunk
        self._needed = _needed_as_they_are(plan, keeps_root)
        self._overwritten: set[Op] = set()
        self._names: dict[tuple[Op, frozenset[TextEdit]], str] = {}
        self._taken: set[str] = set()
        self._count: dict[Op, int] = {}
        self._defined: dict[Op, Counter[str]] = {}

    def text_for(self, function: Op) -> FunctionText:
        """An empty set of edits to a function."""
        if function not in self._defined:
            self._defined[function] = defined_names(function)
        return FunctionText(self._chunk.lines, self._defined[function])

    def place(self, function: Op, edits: list[TextEdit]) -> str:
        """The name of the function as these edits leave it. Callers that want the same edits share it."""
        key = function, frozenset(edits)
        if key not in self._names:
            if function in self._overwritten or (function in self._needed and edits):
                self._names[key] = self.copy(function, edits, "pure")
            else:
                self._names[key] = symbol_name(function)
                self._overwritten.update({function} - self._needed)
                self.edits += edits
        return self._names[key]

    def copy(self, function: Op, edits: list[TextEdit], suffix: str) -> str:
        """Adds a private copy of a function, with these edits, after it. Gives its name."""
        name = base = f"{symbol_name(function)}_{suffix}"
        while name in function.parent.symbols or name in self._taken or self._chunk.symbols.mentioning(name):
            self._count[function] = self._count.get(function, 0) + 1
            name = f"{base}_{self._count[function]}"
        self._taken.add(name)
        rename_as_private(function, name, edits := edits[:])
        text = self.text_for(function)
        text.insert(text.after(function), text.line_break(function) + preview(self._chunk, edits, function))
        self.edits += text.edits
        return name


def preview(chunk: Chunk, edits: list[TextEdit], function: Op) -> str:
    """A function's text after some edits."""
    buffer = Buffer("")
    buffer.lines = chunk.lines
    return buffer.preview(edits, function.extent)


def _needed_as_they_are(plan: PromotionPlan, keeps_root: bool) -> set[Op]:
    callees: dict[Op | None, list[Op]] = {}
    needed = [plan.function] if keeps_root else []
    for function in {function for function, _ in plan.invocations} - {plan.function}:
        users = [user for user, _ in plan.chunk.symbols.uses(function)]
        if is_public(function) or any(user not in plan.involved or user in plan.plain_calls for user in users):
            needed.append(function)
        for user in users:
            callees.setdefault(enclosing_function(user), []).append(function)
    for function in needed:
        needed += callees.pop(function, ())
    return set(needed)
