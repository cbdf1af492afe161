"""The types written in a form, and the rules by which a table hands them to values."""

import re
import sys
from functools import cache

from ..lexical import flatten, group_end, split_list
from .form import Form, expand_aliases

Types = list[str | None]

_WORD = r"(?:![\w$.\-]++|[su]?i\d++|b?f\d\w*+|tf32|index|none|token|(?:tensor|memref|vector|complex|tuple)(?=\s*<))"
NAMED_TYPE = rf"{_WORD}(?:\s*+<_*+>|(?![\w$.<]))"
_NAMED = re.compile(NAMED_TYPE)
_BLANKS = re.compile(r"\s*+")
_ARROW = re.compile(r"\s*+->\s*+")
_TIED = re.compile(r"\s*%\s+as\s")
_COLON = re.compile(r"(?<!:):(?!:)")
_DIVIDER = re.compile(r"->|\s(?:to|into)\s")
_CLAUSE_END = re.compile(r"\{\}|\sattributes\b|=")
_OUTS = re.compile(r"\bouts\s*\([%,\s]*:")
_SHAPED = re.compile(r"((?:tensor|memref|vector|complex)<\s*(?:(?:\d+|\?|\*|\[\d+\])\s*x\s*)*)(.*)>", re.DOTALL)
_TO = re.compile(r"\sto\s")
_TRUTH = re.compile(r"\s(?:true|false)$")
_CALL = re.compile(r"(element|bool)\((.*)\)")
_INDEX = re.compile(r"t(-?\d+)")


def type_end(masked: str, start: int) -> int:
    """Where the type that starts at an offset of a mask ends; -1 if none starts there."""
    if named := _NAMED.match(masked, start):
        return named.end()
    if masked.startswith("(", start) and (end := group_end(masked, start)) > 0 and (arrow := _ARROW.match(masked, end)):
        if masked.startswith("(", arrow.end()):
            return group_end(masked, arrow.end())
        if named := _NAMED.match(masked, arrow.end()):
            return named.end()
    return -1


def skip_blanks(masked: str, start: int) -> int:
    match = _BLANKS.match(masked, start)
    return match.end() if match else start


def type_text(form: Form, start: int, end: int) -> str:
    """A type on one line with its aliases expanded. Interned, so that `is` compares it."""
    text = form.text[start:end]
    if form.breaks and "\n" in text:
        text = " ".join(text.split())
    return sys.intern(expand_aliases(text, form.aliases) if form.aliases else text)


def type_at(form: Form, start: int) -> str | None:
    start = skip_blanks(form.mask, start)
    end = type_end(form.mask, start)
    return type_text(form, start, end) if end > 0 else None


def type_list(form: Form, start: int, end: int) -> Types:
    """The comma-separated types between two offsets, with or without parentheses around them."""
    masked = form.mask
    start = skip_blanks(masked, start)
    close = group_end(masked, start) if masked.startswith("(", start) else -1
    if 0 < close <= end and not _ARROW.match(masked, close, end):
        start, end = start + 1, close - 1
    types: Types = []
    for first, last in split_list(masked, start, end):
        tied = _TIED.match(masked, first, last)
        types.append(type_at(form, tied.end() if tied else first))
    return types


class TypeClause:
    """What follows the last `:` of a custom form, or else its `->`."""

    def __init__(self, form: Form) -> None:
        self._form = form
        flat = flatten(form.mask)
        colons = [match.end() for match in _COLON.finditer(flat, form.name_end)]
        self.start = colons[-1] if colons else -1
        self.inputs: Types = []
        self.outputs: Types | None = None
        self.is_function = False
        self.is_cast = False
        if colons:
            end = self._end(flat, self.start)
            divider = _DIVIDER.search(flat, self.start, end)
            self.inputs = type_list(form, self.start, divider.start() if divider else end)
            if divider:
                self.outputs = type_list(form, divider.end(), end)
                self.is_cast = divider[0] != "->"
                self.is_function = not self.is_cast and flat[skip_blanks(flat, self.start)] == "("
        if self.outputs is None and (arrow := flat.rfind("->")) >= 0:
            end = flat.find(":", arrow)
            self.outputs = type_list(form, arrow + 2, min(self._end(flat, arrow), end if end > 0 else len(flat)))
            self._written = self.inputs
        else:
            self._written = self.inputs + (self.outputs or [])

    @staticmethod
    def _end(flat: str, start: int) -> int:
        match = _CLAUSE_END.search(flat, start)
        return match.start() if match else len(flat)

    def apply(self, rule: str, count: int) -> tuple[str | None, ...]:
        """The types that a rule, as `OpSyntax` describes it, gives to `count` values."""
        terms, repeated = _terms(rule)
        lists = [self._evaluate(term) for term in terms]
        spare = count - sum(map(len, lists))
        if len(lists[repeated]) == 1 and not _is_list(terms[repeated]):
            lists[repeated] = lists[repeated] * max(0, spare + 1)
        types = [each for types in lists for each in types]
        if len(types) < count or (len(types) > count and any(map(_is_list, terms))):
            return (None,) * count
        return tuple(types[:count])

    def _evaluate(self, term: str) -> Types:
        first, _, rest = term.partition(" or ")
        if rest:
            found = self._evaluate(first)
            return found if any(found) else self._evaluate(rest)
        if index := _INDEX.fullmatch(term):
            number = int(index[1])
            return [self._written[number] if -len(self._written) <= number < len(self._written) else None]
        if call := _CALL.fullmatch(term):
            return [each and _derive(call[1], each) for each in self._evaluate(call[2])]
        form = self._form
        match term:
            case "types":
                return self._written
            case "inputs":
                return self.inputs
            case "outputs":
                return self.outputs or []
            case "results":
                return list(form.result_types)
            case "operands":
                return list(form.operand_types)
            case "whole":
                return [type_at(form, self.start) if self.start > 0 else None]
            case "returned":
                return (self.outputs or [None])[:1]
            case "to":
                to = _TO.search(form.mask)
                return type_list(form, to.end(), len(form.mask)) if to else []
            case "truth":
                return ["i1" if _TRUTH.search(form.mask) else None]
            case "outs":
                outs = _OUTS.search(form.mask)
                return (
                    type_list(form, outs.end(), group_end(form.mask, outs[0].index("(") + outs.start()) - 1)
                    if outs
                    else []
                )
        return [None if term == "?" else sys.intern(term)]


@cache
def _terms(rule: str) -> tuple[list[str], int]:
    terms = [term.strip() for term in rule.split(",")]
    repeated = next((number for number, term in enumerate(terms) if term.startswith("*")), len(terms) - 1)
    return [term.removeprefix("*") for term in terms], repeated


def _is_list(term: str) -> bool:
    return term.partition(" or ")[0] in ("types", "inputs", "outputs", "results", "operands", "outs", "to")


def _derive(how: str, source: str) -> str | None:
    shaped = _SHAPED.fullmatch(source)
    if not shaped:
        return "i1" if how == "bool" and not source.startswith("!") else None
    body = shaped[2]
    angle = body.find("<")
    comma = body.find(",")
    if angle >= 0 and not 0 <= comma < angle:
        comma = body.find(",", group_end(body, angle))
    element, rest = (body[:comma], body[comma:]) if comma >= 0 else (body, "")
    return sys.intern(element.strip() if how == "element" else f"{shaped[1]}i1{rest}>")
