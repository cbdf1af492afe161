"""The edits to one function: ops replaced or removed, values renamed, and new names that clash with none."""

import re
from collections import Counter
from itertools import groupby

from ..analyses.aliases import Variable
from ..ir.cursor import source_of
from ..ir.nodes import Formed, Op, Value
from ..lexical import BLANK
from ..syntax.buffer import Position, Span, TextEdit
from .builder import NewOp, no_op
from .lists import Lists
from .steps import Layout

_WAITS = re.compile(r"\s*\(([%,\s]*)\)")  # `(%, %)` after an island's name
_NOT_IN_NAMES = re.compile(r"[^A-Za-z0-9_]+")  # `/` in `dense/kernel`


def defined_names(function: Op) -> Counter[str]:
    """How often each name is defined. Sibling regions may each define one."""
    statements = (each for region in function.regions for each in region.walk() if isinstance(each, Formed))
    return Counter([value.name for statement in (function, *statements) for value in statement.defined])


def stem(text: str) -> str:
    """A value's name made from a name of any kind."""
    word = _NOT_IN_NAMES.sub("_", text.partition("#")[0]).strip("_")[:60]
    return f"%{word}" if word[:1].isalpha() else "%var"


class FunctionText:
    """Gathers the edits to one function. `finish` gives them."""

    def __init__(self, lines: list[str], taken: Counter[str]) -> None:
        self.edits: list[TextEdit] = []
        self.renames: dict[Value, str] = {}
        self.waits: dict[Op, list[str]] = {}
        """The control tokens that an island is to wait for, besides its own."""
        self._lines, self._taken = lines, taken
        self._made: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._replaced: set[Op] = set()

    def name(self, value: Value | None) -> str:
        """What a value is called after the edits."""
        assert value, "a text with errors is not rewritten"
        return self.renames.get(value) or value.name

    def fresh(self, base: str) -> str:
        """A name that nothing in the function has: the base itself, or the base with a number."""
        name = base
        while name in self._taken or name in self._made:
            self._counts[base] += 1
            name = f"{base}_{self._counts[base]}"
        self._made.add(name)
        return name

    def argument_name(self, handle: Value | None, variable: Variable, number: int) -> str:
        """For a new argument: that of the op's result which it replaces, unless that was a number."""
        if not handle or not handle.op or not handle.name:
            return self.fresh(stem(variable.name))
        if handle.name[1].isdigit():
            return self.fresh(f"%arg{number}")
        form = handle.op.form
        if self._taken[handle.name] == 1 and not form.references and not form.region_ends and max(form.groups) == 1:
            self._made.add(handle.name)
            return handle.name
        return self.fresh(stem(handle.name))

    def own_name(self, value: Value) -> str:
        """A name for a result of a replaced op, where a new op gives it."""
        if value.is_written and value.owner.form.groups[value.slot] == 1:
            return value.name
        self.renames[value] = self.fresh(stem(value.name))
        return self.renames[value]

    def replace(self, op: Op, new: list[NewOp]) -> None:
        """Puts new ops in the place of one. With none, its line goes."""
        self._replaced.add(op)
        texts = self._islands(op, new) if op.form.wrapper else [f"{r} = {text}" if r else text for r, text in new]
        span = op.extent
        (row, column), (last, end) = span
        before, after = self._lines[row][:column], self._lines[last][end:]
        if texts:
            self.edits.append(TextEdit(span, self.line_break(op).join(text + op.trailer for text in texts)))
        elif before.strip(BLANK) or after.strip(BLANK):
            self.edits.append(TextEdit(Span(span.start, (last, end + len(after) - len(after.lstrip(BLANK)))), ""))
        else:
            self.edits.append(TextEdit(Span((row, 0), (last + 1, 0)), ""))

    def add_waits(self, op: Op) -> None:
        """Writes `waits` into an island that stays, in its custom form."""
        form, names = op.form, ", ".join(self.waits[op])
        wrapper = form.wrapper or form.name
        end = form.mask.index(mnemonic := wrapper.partition(".")[2]) + len(mnemonic)
        if own := _WAITS.match(form.mask, end):
            Lists(op, self.edits).put(own.end(1), own.end(1), f", {names}" if "%" in own[1] else names)
        else:
            Lists(op, self.edits).put(end, end, f"({names})")

    def line_break(self, op: Op) -> str:
        """What starts a new line that is indented like an op's."""
        line = self._lines[op.line]
        return "\n" + line[: len(line) - len(line.lstrip(" \t"))]

    def after(self, op: Op) -> Position:
        """Past the op, and past the comment on its last line."""
        row, column = op.end
        line = self._lines[row]
        return (row, len(line)) if line[column:].lstrip(BLANK).startswith("//") else (row, column)

    def insert(self, position: Position, text: str) -> None:
        """Adds text, and removes none."""
        self.edits.append(TextEdit(Span(position, position), text))

    def rearrange_results(self, op: Op, layout: Layout, bases: dict[Variable, str]) -> dict[Variable, str]:
        """Rewrites the names before an op's `=`. Gives the name of the result that carries each variable."""
        ports = layout.within(0, len(op.results)).ports
        olds = [None if port.old is None else op.results[port.old] for port in ports]
        labels = [
            op.names[old.slot] if old and old.is_written else self.fresh(bases[variable] if variable else "%result")
            for old, (_, variable) in zip(olds, ports, strict=True)
        ]
        groups, names, seen = [], list[str](), set[str]()
        for label, members in groupby(labels):
            # A new result may part a group from its control token.
            label, count = self.fresh(stem(label)) if label in seen else label, len(list(members))
            seen.add(label)
            groups.append(f"{label}:{count}" if count > 1 else label)
            names += [f"{label}#{member}" for member in range(count)] if count > 1 else [label]
        for old, (_, variable), name in zip(olds, ports, names, strict=True):
            if old and not variable and name.removesuffix("#0") != old.name:
                self.renames[old] = name
        if op.form.syntax.wraps and not op.results:
            groups.append(self.fresh("%control"))
        lists, head = Lists(op, self.edits), f"{', '.join(groups)} = " if groups else ""
        end = op.form.mask.index("=") + 1 if op.form.groups else 0
        end += len(op.form.text[end:]) - len(op.form.text[end:].lstrip())
        if head != source_of(op, 0, end):
            lists.put(0, end, head)
        return {variable: name for (_, variable), name in zip(ports, names, strict=True) if variable}

    def finish(self) -> list[TextEdit]:
        """Adds the uses of renamed values."""
        users = dict.fromkeys(user for value in self.renames for user in value.users if user not in self._replaced)
        for user in users:
            for number, operand in enumerate(user.operands):
                if operand and (name := self.renames.get(operand)) and name != operand.name:
                    self.edits.append(TextEdit(user.use(number).span, name))
        return self.edits

    def _islands(self, op: Op, new: list[NewOp]) -> list[str]:
        """Each new op gets an island. The last keeps the control token, so that the graph's order stays."""
        own = [self.name(each) for each in op.operands[len(op.operands) - op.form.controls :]]
        waits = ", ".join([*own, *self.waits.get(op, ())])
        token, texts = op.results[-1], []
        if token.users and not new:
            new = [no_op(op)]
        for each in new:
            control = self.own_name(token) if each is new[-1] else self.fresh("%control")
            names = f"{each.result}, {control}" if each.result else control
            island = f"{op.form.wrapper}({waits})" if waits else op.form.wrapper
            texts.append(f"{names} = {island} wraps {each.text}")
        return texts
