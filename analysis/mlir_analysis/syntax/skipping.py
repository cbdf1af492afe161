"""Passes over all of a line that can neither end an op nor change its brackets."""

import re
from typing import Final

from ..lexical.characters import DOTTED_WORD, NAME, SPACES, WORD, Characters, char_at
from ..lexical.groups import balanced_end
from ..lexical.tokens import BLANK, IDENTIFIER, STRING, SUFFIX, identifier_end, string_end, value_end
from . import boundaries
from .boundaries import DOTTED, GENERIC, GENERIC_OP, SURE_ASSIGNMENT, Body
from .heads import results_end, skip_results
from .vocabulary import Vocabulary

_FILLER: Final = Characters(r'^"%@^#!\w$.()\[\]{}<>/,\-')
_IN_BRACKETS: Final = Characters(r'^"%()\[\]{}<>/,\-')
_LABEL: Final = re.compile(rf"\^{SUFFIX}\s*+(?:\(.*\)\s*+)?:")
# In `torch.operator "onnx.Add"(%a)`, the string begins no generic op.
_NAMING: Final = re.compile(r'\w+\.operator "[\w.]+"')
# `{key = ` or `{"key",`
_DICTIONARY: Final = re.compile(rf"\{{\s*+(?:{IDENTIFIER}|{STRING})\s*+[=,]")
_HOLDS_OPS: Final = re.compile(rf"\{{\s*+(?:{SURE_ASSIGNMENT.pattern}|{GENERIC}|{DOTTED}\s*+[%@^])")
_HAS_LOCATION: Final = re.compile(r"loc\s*\(")


def token_end(line: str, start: int) -> int:
    """One past the word, number, string or name with a sigil at an offset; that offset if there is none."""
    char = char_at(line, start)
    if char == "%":
        return value_end(line, start)
    first = start + 1 if char in ("@", "^", "#", "!") else start
    return max(first, string_end(line, first)) if char_at(line, first) == '"' else DOTTED_WORD.skip(line, first)


def _punctuation_end(line: str, start: int) -> int:
    """One past a `-`, `->`, `/`, `<=` or `>=` at an offset; that offset for all else."""
    char, following = line[start], char_at(line, start + 1)
    if char == "-":
        return start + 2 if following == ">" else start + 1
    if char == "/":
        return start if following == "/" else start + 1
    return start + 2 if following == "=" and char in ("<", ">") else start


def outside_brackets(line: str, position: int, vocabulary: Vocabulary, may_go_on: bool) -> int:
    """Stops at a bracket, at a comment, and at whatever may begin the next statement.

    With `may_go_on`, that includes one whose rest would be on later lines. `boundaries.begins_statement` has the last
    word.
    """
    while (position := _FILLER.skip(line, position)) < len(line):
        if line[position] == ",":
            end = token_end(line, SPACES.skip(line, position + 1))
        elif (end := token_end(line, position)) == position:
            end = _punctuation_end(line, position)
        elif line[position] in ("a", "w") and line[position:end] in ("applies", "wraps"):
            end = token_end(line, SPACES.skip(line, end))
        elif _may_begin_statement(line, position, end, vocabulary, may_go_on):
            break
        if end == position:
            break
        position = end
    return position


def _may_begin_statement(line: str, start: int, end: int, vocabulary: Vocabulary, may_go_on: bool) -> bool:
    """Judges the token between two offsets."""
    char = line[start]
    if char == "%":
        results = results_end(line, start)
        return results > start and _may_be_results(line, SPACES.skip(line, results), may_go_on)
    if char in ("#", "!"):
        name = NAME.skip(line, start + 1)
        is_defined = char_at(line, SPACES.skip(line, name)) == "="
        return name > start + 1 and (is_defined or (may_go_on and _ends_line(line, name)))
    if char == '"':
        return (may_go_on and _ends_line(line, end)) or GENERIC_OP.match(line, start) is not None
    if char == "^":
        return may_go_on or _LABEL.match(line, start) is not None
    if char != "_" and not char.isalpha():
        return False
    if char_at(line, end) == "<" and line.find(".", start, end) < 0:  # `tensor<`
        return False
    return line[start:end] in vocabulary.words or boundaries.op_name_end(line, start) > start


def _may_be_results(line: str, after: int, may_go_on: bool) -> bool:
    """Judges a list of names by what follows it."""
    char = char_at(line, after)
    if char == "=":
        name = SPACES.skip(line, after + 1)
        if char_at(line, name) == '"' or identifier_end(line, name) > name:
            return True
    return may_go_on and _ends_line(line, after + 1 if char in ("=", ",", ":") else after)


def _ends_line(line: str, position: int) -> bool:
    position = SPACES.skip(line, position)
    return position == len(line) or (line[position] == "/" and char_at(line, position + 1) == "/")


def in_brackets(line: str, position: int) -> int:
    """Stops at the next bracket, comment or op."""
    while (position := _IN_BRACKETS.skip(line, position)) < len(line):
        char = line[position]
        if char == '"':
            end = string_end(line, position)
        elif char == ",":
            end = SPACES.skip(line, position + 1)
            end = end + 1 if char_at(line, end) == "%" else end
        elif char == "%":
            is_assigned = char_at(line, SPACES.skip(line, results_end(line, position))) == "="
            end = position if is_assigned and SURE_ASSIGNMENT.match(line, position) else position + 1
        else:
            end = _punctuation_end(line, position)
        if end <= position:
            break
        position = end
    return position


def holds_ops(text: str, start: int, end: int) -> bool:
    """Whether there is a `{` between two offsets that is surely a region's, wherever it stands."""
    brace = text.find("{", start, end)
    return brace >= 0 and _HOLDS_OPS.search(text, brace, end) is not None


def begins_with_op(text: str) -> bool:
    """Whether a `{` before this text is surely a region's."""
    return _HOLDS_OPS.match("{" + text) is not None


def opens_regions(line: str, column: int) -> bool:
    """Whether there is a `({` at a column."""
    return line[column] == "(" and char_at(line, SPACES.skip(line, column + 1)) == "{"


def is_whole_op(line: str, vocabulary: Vocabulary) -> bool:
    """Whether an unindented line surely holds one op with no region, fault or comment, and so needs no `Scanner`."""
    if char_at(line, 0) in ("", "#", "!", "^", "{", "}") or line[-1] in BLANK:
        return False
    name = skip_results(line, 0)
    position = token_end(line, name)
    if position == name or (name == 0 and boundaries.body_of(line) is not Body.OTHER):
        return False
    if char_at(line, position + 1) == '"' and (naming := _NAMING.match(line, name)):
        position = naming.end()
    while (position := outside_brackets(line, position, vocabulary, may_go_on=False)) < len(line):
        if not _is_plain_group(line, position) or (position := balanced_end(line, position)) < 0:
            return False
    return (
        boundaries.is_firm_start(line)
        and not boundaries.is_open_ended(line)
        and not ("loc" in line and _HAS_LOCATION.search(line))
        and not ("[" in line and holds_ops(line, 0, len(line)))
    )


def _is_plain_group(line: str, start: int) -> bool:
    """Whether a bracket opens a list, a type's parameters or attributes, and so no region."""
    char = line[start]
    if char == "<":
        return WORD.skip_within(line, start - 1, start) == start or char_at(line, start + 1) == "{"
    if char == "{":
        return _DICTIONARY.match(line, start) is not None
    return char == "[" or (char == "(" and not opens_regions(line, start))
