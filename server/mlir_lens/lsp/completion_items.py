"""Turns the choices of `mlir_analysis.ide.completion` into the protocol's items."""

import re
from collections.abc import Sequence
from typing import Any

from lsprotocol import types

from mlir_analysis.ide.completion import choices_at
from mlir_analysis.ide.completion.choice import Choice, ChoiceKind
from mlir_analysis.ide.templates.writing import Stretch
from mlir_analysis.ide.typing_place import TypingPlace
from mlir_analysis.syntax.buffer import Span

from .open_file import OpenFile
from .server import Cursor

_KINDS = {
    ChoiceKind.VALUE: types.CompletionItemKind.Variable,
    ChoiceKind.OP: types.CompletionItemKind.Operator,
    ChoiceKind.DIALECT: types.CompletionItemKind.Module,
    ChoiceKind.MODULE: types.CompletionItemKind.Module,
    ChoiceKind.FUNCTION: types.CompletionItemKind.Function,
    ChoiceKind.GLOBAL: types.CompletionItemKind.Field,
    ChoiceKind.BLOCK: types.CompletionItemKind.Reference,
    ChoiceKind.TYPE: types.CompletionItemKind.Struct,
    ChoiceKind.ATTRIBUTE: types.CompletionItemKind.Constant,
    ChoiceKind.KEY: types.CompletionItemKind.Property,
    ChoiceKind.CASE: types.CompletionItemKind.EnumMember,
    ChoiceKind.KEYWORD: types.CompletionItemKind.Keyword,
}
_SPECIAL = re.compile(r"[$}\\]")
_SPECIAL_IN_CHOICE = re.compile(r"[,|\\]")


def completion_list(cursor: Cursor, with_snippets: bool) -> dict[str, Any]:
    """Plain JSON data, since lsprotocol's classes would take longer than finding the choices."""
    file, chunk, position = cursor
    place = TypingPlace(chunk, position, file.document.registry)
    choices, has_more = choices_at(place, file.document)
    if not with_snippets:
        choices = list({each.label: each._replace(snippet=()) for each in choices}.values())
    items = [_item(choice, rank, place, file) for rank, choice in enumerate(choices)]
    # Which choice is first, and so what Enter does, depends on whether the word is complete.
    is_open = has_more or any(
        choice.snippet or choice.kind in (ChoiceKind.TYPE, ChoiceKind.DIALECT) for choice in choices
    )
    return {"isIncomplete": is_open, "items": items}


def _item(choice: Choice, rank: int, place: TypingPlace, file: OpenFile) -> dict[str, Any]:
    row, column = place.start
    # The editor has closed the quote of a generic op's name, which the snippet writes too.
    takes_quote = bool(choice.snippet) and place.before.endswith('"') and place.after.startswith('"')
    start, end = Span((row, column + choice.keeps), (row, place.position[1] + takes_quote))
    replaced = {
        "start": {"line": row, "character": file.character(start)},
        "end": {"line": row, "character": file.character(end)},
    }
    text = _snippet(choice.snippet) if choice.snippet else choice.text or choice.label
    item: dict[str, Any] = {
        "label": choice.label,
        "kind": _KINDS[choice.kind].value,
        "sortText": f"{rank:03}",
        "textEdit": {"range": replaced, "newText": text},
    }
    if choice.snippet:
        item["insertTextFormat"] = types.InsertTextFormat.Snippet.value
    if choice.detail:
        item["detail"] = choice.detail
    if choice.topic:
        item["data"] = choice.topic
    return item


def _snippet(stretches: Sequence[Stretch]) -> str:
    pieces, number = [], 0
    for text, placeholder, choices in stretches:
        escaped = _SPECIAL.sub(r"\\\g<0>", text)
        number += placeholder is not None
        if choices:
            listed = ",".join(_SPECIAL_IN_CHOICE.sub(r"\\\g<0>", each) for each in choices)
            pieces.append(f"${{{number}|{listed}|}}")
        else:
            pieces.append(f"${{{number}:{escaped}}}" if placeholder else escaped)
    return "".join(pieces)
