"""Finds how far one statement reaches, stopping at each region for the reader to fill."""

import re
from typing import NamedTuple

from . import boundaries
from .boundaries import BARE_OPS, DOTTED, GENERIC, RESULTS, Body
from .lexical import ANGLE, BALANCED, BLANK, GROUP, IDENTIFIER, MAX_NESTING, STRING, SUFFIX, cut_values, flatten, mask

_NEXT_OP = rf"{RESULTS}\s*+=\s*+(?:{GENERIC}|{DOTTED})"
_COMMON = rf"{STRING}|,\s*+%|,|->?+|/(?!/)|[<>]="
# Each skips what cannot end the op or change its bracket stack.
_SKIP = re.compile(rf'(?:[^"%()\[\]{{}}<>/,\-]++|{_COMMON}|(?!{_NEXT_OP})%|)*+')
# Among ops that share a line, one with no results is only told by its name.
_SKIP_INLINE = re.compile(
    rf'(?:[^"%()\[\]{{}}<>/,\-\s]++|(?:(?<==)|(?<=wraps)|(?<=applies))\s++'
    rf"|\s++(?!{GENERIC}|{DOTTED}(?![<,])|{BARE_OPS}|\^\w++(?:\([^()]*+\))?:)"
    rf'|{_COMMON}|(?!{RESULTS}\s*+=\s*+(?!max\b|min\b|affine_map)["A-Za-z_])%|)*+'
)
_HEAD = re.compile(rf"\s*+(?:{RESULTS}\s*+(?:=\s*+|)?+|\^{SUFFIX}|)?+")
_REGION_LIST = re.compile(r"\(\s*+\{")
_LABEL_END = re.compile(r"\s*+:")
_TRAILER = re.compile(r"(?<![\w$.])loc\s*\(_*\)$")
_HAS_LOCATION = re.compile(r"loc\s*\(")
_BEFORE_DICTIONARY = re.compile(r"(?<![\w@$.])attributes$")
_ENDS_DICTIONARY = re.compile(r"\}\s*+[:>]")
_OPENER = {")": "(", "]": "[", "}": "{"}
_NEARBY = 40


class Fault(NamedTuple):
    """A syntax error that a statement shows by itself."""

    code: str
    message: str
    offset: int = -1
    """Where in the form's text; -1 blames the op's name."""


class Scanned(NamedTuple):
    segments: tuple[str, ...]
    """The text before, between and after the regions, with a NUL for each `%name`."""
    names: list[str]
    trailer: str
    """The trailing `loc(...)`, with the blanks before it."""
    fault: Fault | None


def _skip(pattern: re.Pattern[str], line: str, column: int) -> int:
    match = pattern.match(line, column)
    return match.end() if match else column


class Scanner:
    """Reads one statement. A broken one ends where the next one starts, and so swallows nothing."""

    def __init__(self, lines: list[str], end: int, row: int, column: int) -> None:
        self._lines, self._end = lines, end
        self.row, self.column = row, column
        self._first_row = row
        self.indent = boundaries.indent_of(lines[row])
        # Another op may follow on the line. After a generic op, no bare word could be its own.
        self._inline = column > self.indent or boundaries.is_generic(lines[row], column)
        self._is_label = lines[row][column] == "^"
        self._segments: list[str] = []
        self._pieces: list[str] = []
        self._gist = ""
        self._stack: list[tuple[str, int]] = []
        self._length = 0
        self._fault: Fault | None = None

    @property
    def header(self) -> str:
        return self._segments[0]

    def scan(self) -> bool:
        """Reads on. Stops just inside a region (True), or at the statement's end (False)."""
        while True:
            line, start = self._lines[self.row], self.column
            stop = self._scan_line(line, start)
            self._take(line[start : self.column].rstrip(BLANK))
            self.column = start + len(self._pieces[-1])
            if stop == "{":
                return self._enter_region()
            if stop:
                return False
            row, text = boundaries.next_code(self._lines, self.row + 1, self._end)
            if not text or not self._goes_on(row, text):
                return self._recover_region(row, text)
            self._take("\n" * (row - self.row))
            self.row, self.column = row, 0

    def resume(self, row: int, column: int) -> None:
        """Goes on at the `}` of the region just read."""
        self._inline |= row == self._first_row
        self.row, self.column = row, column + 1
        self._take("}")

    def abandon_region(self) -> None:
        """Ends the statement, because the region just read was never closed."""
        self._stack.clear()
        self._fault = Fault("syntax-unclosed-region", "This `{` is never closed", self._length - 1)
        self._take("}")

    def text(self) -> tuple[str, Fault | None]:
        """The statement as written, less its comments, for one that has no regions."""
        return "".join([*self._segments, *self._pieces]), self._final_fault()

    def finish(self) -> Scanned:
        last, trailer, fault = "".join(self._pieces), "", self._final_fault()
        if last.endswith(")") and "loc" in last and (match := _TRAILER.search(flatten(mask(last)))):
            cut = len(last[: match.start()].rstrip())
            if cut:
                last, trailer = last[:cut], last[cut:]
        names: list[str] = []
        segments = tuple([cut_values(segment, names) for segment in (*self._segments, last)])
        if fault and fault.offset > 0:
            before = "".join([*self._segments, last])[: fault.offset]
            fault = fault._replace(offset=len(cut_values(before, [])))
        return Scanned(segments, names, trailer, fault)

    def _final_fault(self) -> Fault | None:
        if self._stack:
            bracket, offset = self._stack[-1]
            self._blame("syntax-bracket", f"This `{bracket}` is never closed", offset)
        return self._fault

    def _take(self, piece: str) -> None:
        self._pieces.append(piece)
        self._length += len(piece)
        if code := piece.strip(BLANK + "\n"):
            self._gist = boundaries.gist(f"{self._gist} {code}" if self._gist else code)

    def _blame(self, code: str, message: str, offset: int) -> None:
        self._fault = self._fault or Fault(code, message, offset)

    def _enter_region(self) -> bool:
        self._segments.append("".join(self._pieces))
        self._pieces = []
        return True

    def _scan_line(self, line: str, start: int) -> str:
        """Moves `column` on. Returns "{" for a region, "." for the op's end, "" for the line's."""
        stack = self._stack
        column = start
        if not self._gist or boundaries.is_nameless(self._gist):
            column = _skip(_HEAD, line, column)
        while True:
            if self._is_label and not stack and (colon := _LABEL_END.match(line, column)):
                self.column = colon.end()
                return "."
            self.column = column = _skip(_SKIP_INLINE if self._inline and not stack else _SKIP, line, column)
            char = line[column : column + 1]
            offset = self._length + column - start
            if not char or char == "/":
                return ""
            if char == "{" and self._opens_region(line, start, column):
                self.column += 1
                return "{"
            if char in "([{<":
                column = self._open(line, column, offset)
            elif char == '"':
                self._blame("syntax-string", "This string is never closed", offset)
                self.column = len(line)
                return ""
            elif char == ">":
                if stack and stack[-1][0] == "<":
                    stack.pop()
                column += 1
            elif char in ")]}" and self._close(char, offset):
                column += 1
            else:
                return "."

    def _open(self, line: str, column: int, offset: int) -> int:
        char = line[column]
        is_region_list = not self._stack and _REGION_LIST.match(line, column)
        if not is_region_list and (group := BALANCED.match(line, column)):
            return group.end()
        # A `<` may be an operator. It is a bracket where it hangs on a name or opens properties.
        if char != "<" or line[column - 1 : column].isalnum() or line[column + 1 : column + 2] in ("{", ""):
            self._stack.append((char, offset))
        if len(self._stack) > MAX_NESTING:
            self._fault = Fault("syntax-limit", f"Brackets nest more than {MAX_NESTING} deep", offset)
            self._stack.clear()
            return len(line)
        return column + 1

    def _close(self, char: str, offset: int) -> bool:
        """Pops the stack. False for a `}` that belongs to the region around this op."""
        stack, opener = self._stack, _OPENER[char]
        if all(bracket != opener for bracket, _ in stack):
            if char == "}":
                return False
            self._blame("syntax-bracket", f"This `{char}` closes nothing", offset)
            return True
        while (top := stack.pop())[0] != opener:
            self._blame("syntax-bracket", f"This `{top[0]}` is never closed", top[1])
        return True

    def _opens_region(self, line: str, start: int, column: int) -> bool:
        stack = self._stack
        if len(stack) > 1 or (stack and stack[0][0] != "("):
            return False
        nearby = line[max(start, column - _NEARBY) : column].rstrip()
        before = nearby or self._gist
        head = self._gist or line[start : min(column, start + 4 * _NEARBY)]
        if head.startswith(("#", "!", "^")) or _BEFORE_DICTIONARY.search(before[-12:]):
            return False
        if stack and not (before.endswith("(") or (before.endswith(",") and self._segments)):
            return False
        if boundaries.is_generic(self._gist or line, 0 if self._gist else start):
            return bool(stack)
        if not stack and not self._segments and boundaries.body_of(head) is not Body.OTHER:
            return True
        rest = line[column + 1 : column + 400].lstrip(BLANK)
        if rest and not rest.startswith("//"):
            return boundaries.starts_inline_region(rest) and not (before.endswith("=") and rest[0] == "}")
        return boundaries.starts_region(before, boundaries.next_code(self._lines, self.row + 1, self._end)[1])

    def _goes_on(self, row: int, text: str) -> bool:
        indent = len(self._lines[row]) - len(text)
        if not self._stack:
            return boundaries.continues(self._gist, text, indent > self.indent)
        if text[0] == "}":
            belongs = indent >= self.indent or _ENDS_DICTIONARY.match(text) is not None
            return belongs and any(bracket == "{" for bracket, _ in self._stack)
        if self._gist.endswith("attributes {") and indent > self.indent and "%" not in text:
            return True
        return not boundaries.interrupts(text, indent > self.indent)

    def _recover_region(self, row: int, text: str) -> bool:
        """A broken header that ends in `{` keeps the body under it."""
        broken = self._stack or self._fault
        if not (broken and text and self._gist.endswith("{") and self._gist[0] not in "#!^"):
            return False
        if len(self._lines[row]) - len(text) <= self.indent and text[0] != "^":
            return False
        if self._stack and self._stack[-1][0] == "{":
            self._stack.pop()
        self._final_fault()
        self._blame("syntax-bracket", "Expected attributes after this `{`, or `(` before it", self._length - 1)
        self._stack.clear()
        return self._enter_region()


_WHOLE_LINE = re.compile(
    rf'(?:[^"%()\[\]{{}}<>/,\-]++|{_COMMON}|(?!{_NEXT_OP})%|(?<=\w){ANGLE}|(?!\(\s*+\{{|\{{){GROUP}'
    rf"|(?=\{{\s*+(?:{IDENTIFIER}|{STRING})\s*+[=,]){GROUP}|(?=<\{{){ANGLE}|)*+"
)


def is_whole_op(line: str, column: int) -> bool:
    """Whether a line surely holds one op with no region, fault or comment, so that no `Scanner` is needed."""
    text = line[column:]
    head = _HEAD.match(text)
    return bool(
        head
        and text[:1] not in "#!^{}"
        and text[-1] not in BLANK
        and boundaries.is_firm_start(text)
        and _WHOLE_LINE.fullmatch(text, head.end())
        and not boundaries.is_open_ended(text)
        and not _HAS_LOCATION.search(text)
        and boundaries.body_of(text) is Body.OTHER
    )
