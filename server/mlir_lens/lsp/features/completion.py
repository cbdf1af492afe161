"""Completion of values, symbols, blocks, aliases, op names and FileCheck's variables."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lsprotocol import types

from mlir_analysis.analyses.excerpts import header, shorten, summarised
from mlir_analysis.analyses.references import symbol_reference
from mlir_analysis.ide.candidates import Scope, op_names
from mlir_analysis.ide.outline import OutlineKind, kind_of
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.cursor import region_at
from mlir_analysis.ir.document import Document
from mlir_analysis.ir.types import type_of
from mlir_analysis.lexical import STRING, SYMBOL, comment_start, unquote
from mlir_analysis.syntax.buffer import Position, Span

from .. import check_variables
from ..server import LensServer

_MOST = 100
"""A longer list is cut off and marked incomplete, so that the editor asks again as the user types."""
_WIDTH = 120
_LONGEST_LINE = 4096
"""In a longer line, comments and strings are not told from code."""
# `%a#1`, `@"f`, `^bb`, `arith.add`, or nothing
_WORD = re.compile(r'(?:%[\w$.\-]*+#?|[@^!#]|@")?[\w$.\-]*+$')
# `@outer::@inner::`
_PATH = re.compile(rf"(?>(?:{SYMBOL}::)+)$")
# `my.op {a = "done", b = "`
_IN_STRING = re.compile(rf'(?:[^"]++|{STRING}|)*+"')
# Blanks alone, `%a, %b = `, `scf.if %c { ` or `island wraps "`
_BEFORE_OP = re.compile(r'(?:^|\{|\bwraps|\bapplies|(?:^|\{)\s*+%[^="(]*+=)\s*+"?$')
_IN_LOCATION = re.compile(r"\bloc\(")
_KINDS = {
    OutlineKind.MODULE: types.CompletionItemKind.Module,
    OutlineKind.FUNCTION: types.CompletionItemKind.Function,
    OutlineKind.GLOBAL: types.CompletionItemKind.Field,
    OutlineKind.BLOCK: types.CompletionItemKind.Reference,
    OutlineKind.TYPE: types.CompletionItemKind.Struct,
    OutlineKind.ATTRIBUTE: types.CompletionItemKind.Constant,
}


class _Choice(NamedTuple):
    """One line of the list."""

    label: str
    kind: types.CompletionItemKind
    detail: str | None = None


def register(server: LensServer) -> None:
    """Answers `textDocument/completion`."""

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[*"%@^!#.["]))
    def completion(params: types.CompletionParams) -> types.CompletionList | None:
        if not (cursor := server.cursor(params)):
            return None
        in_check = check_variables.completion(cursor)
        if in_check or (params.context and params.context.trigger_character == "["):
            return in_check
        file, chunk, position = cursor
        row, column = position
        line = chunk.lines[row]
        word = _WORD.search(line, max(0, column - _WIDTH), column)
        assert word
        before = line[max(0, word.start() - _LONGEST_LINE) : word.start()]
        choices = list(islice(_choices(word[0], before, position, chunk, file.document), _MOST + 1))
        # Enter takes the first choice, which must not replace a name that is complete already.
        choices.sort(key=lambda choice: choice.label != word[0])
        typed = file.range(Span((row, word.start()), position))
        items = [
            types.CompletionItem(
                label, kind=kind, detail=detail, sort_text=f"{rank:03}", text_edit=types.TextEdit(typed, label)
            )
            for rank, (label, kind, detail) in enumerate(choices[:_MOST])
        ]
        return types.CompletionList(is_incomplete=len(choices) > _MOST, items=items)


def _choices(word: str, before: str, position: Position, chunk: Chunk, document: Document) -> Iterator[_Choice]:
    is_whole = len(before) < _LONGEST_LINE
    if is_whole and comment_start(before) < len(before):
        return
    sigil = word[:1] if word[:1] in "%@^!#" else ""
    part = word.removeprefix(sigil).lstrip('"').lower()
    if not sigil and _BEFORE_OP.search(before[-_WIDTH * 4 :]):
        region = region_at(chunk, position)
        opens_region = region.op is not None and region.open_at[0] == position[0]
        # After any other brace, a word without a dialect is an attribute's name.
        if opens_region or "." in word or not before.rstrip(' \t"').endswith("{"):
            dialect = None if before.endswith('"') else region.dialect
            for name in op_names(document, position, word, dialect):
                yield _Choice(name, types.CompletionItemKind.Operator)
    elif not (is_whole and _IN_STRING.match(before)) and (sigil or not word):
        yield from _names(sigil, part, before, Scope(chunk, position))


def _names(sigil: str, part: str, before: str, scope: Scope) -> Iterator[_Choice]:
    if sigil in ("%", ""):
        for value in scope.values(part):
            type = type_of(value)
            yield _Choice(value.name, types.CompletionItemKind.Variable, type and shorten(type, _WIDTH))
    elif sigil == "^":
        for block in scope.blocks():
            if part in block.name.lower():
                yield _Choice(block.name, _KINDS[OutlineKind.BLOCK], header(block, _WIDTH))
    elif sigil == "@":
        path = _PATH.search(before[-_WIDTH * 4 :])
        for name, op in scope.symbols([unquote(each[1:]) for each in re.findall(SYMBOL, path[0] if path else "")]):
            if part in name.lower():
                yield _Choice(symbol_reference(name), _KINDS[kind_of(op)], header(op, _WIDTH))
    else:
        wants_location = _IN_LOCATION.search(before[-_WIDTH:]) is not None
        for alias in scope.aliases(sigil, wants_location):
            if part in alias.name.lower():
                yield _Choice(
                    alias.name, _KINDS[kind_of(alias)], summarised(alias.text, {}, _WIDTH).partition("=")[2].strip()
                )
