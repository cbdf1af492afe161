"""What the editor is told about FileCheck's `[[NAME]]` variables. The features ask here before they look at the IR."""

from lsprotocol import types

from mlir_analysis.lit.filecheck import variables
from mlir_analysis.lit.filecheck.variables import CheckVariable, Written

from . import markdown
from .open_file import OpenFile
from .server import Cursor

_MOST_DEFINITIONS = 5


def at(cursor: Cursor | None) -> tuple[OpenFile, CheckVariable] | None:
    """The variable that a request points at."""
    variable = variables.variable_at(cursor.file.document, cursor.position) if cursor else None
    return (cursor.file, variable) if cursor and variable else None


def paragraphs(file: OpenFile, variable: CheckVariable) -> list[str]:
    """A hover: the directive that defines the variable, and how often it is used."""
    uses = sum(each.variable.definition is None for each in variable.occurrences())
    found = [f"FileCheck variable {markdown.code(variable.name)}, used {'once' if uses == 1 else f'{uses:,} times'}"]
    for definition in variable.definitions()[:_MOST_DEFINITIONS]:
        place = markdown.link(f"line {definition.row + 1}", file, definition.span)
        found.append(f"Defined on {place}: {markdown.code(_directive_text(file, definition))}")
    if len(found) == 1:
        found.append("A RUN line defines it with `-D`" if variable.is_given else "Nothing defines it before this line")
    return found


def completion(cursor: Cursor) -> types.CompletionList | None:
    """After `[[` in a directive, the variables that may stand there."""
    file, _, (row, column) = cursor
    if not (found := variables.completions(file.document, cursor.position)):
        return None
    typed, choices = found
    closing = "" if "]]" in file.document.lines[row][column:].partition("[[")[0] else "]]"
    items = []
    for rank, choice in enumerate(choices):
        name = choice if isinstance(choice, str) else choice.variable.name
        items.append(
            types.CompletionItem(
                name,
                kind=types.CompletionItemKind.Variable,
                detail="-D in a RUN line" if isinstance(choice, str) else _directive_text(file, choice)[:120],
                sort_text=f"{rank:05}",
                text_edit=types.TextEdit(file.range(typed), name + closing),
            )
        )
    return types.CompletionList(is_incomplete=False, items=items)


def _directive_text(file: OpenFile, written: Written) -> str:
    return " ".join(file.document.lines[written.row].partition("//")[2].split())
