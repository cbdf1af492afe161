"""Where ops and regions begin, judged from MLIR's conventions and without knowing the dialect."""

import re
from enum import Enum, auto

from .lexical import BLANK, IDENTIFIER, STRING, SUFFIX

RESULTS = rf"%{SUFFIX}(?:\s*+:\s*+\d++|)?+(?:\s*+,\s*+%{SUFFIX}(?:\s*+:\s*+\d++|)?+|)*+"
DOTTED = r"[A-Za-z_][A-Za-z0-9_$]*+\.[A-Za-z0-9_$.]++"
GENERIC = r'"[\w$.\-]++"\s*+\((?=\s*+(?:[%)]|$))'
BARE_OPS = r"(?:return|call|call_indirect|module(?!\()|func|br|cond_br|constant|yield)(?![\w$.])"

_ASSIGNMENT = rf'{RESULTS}\s*+=\s*+(?:"|(?!(?:max|min|affine_map)\b)[A-Za-z_]|$|//)'
_DEFINITION = r"[!#][\w$.\-]++\s*+=(?!=)|\{-#"
_FIRM = re.compile(rf"{_ASSIGNMENT}|{GENERIC}|{_DEFINITION}|(?:{DOTTED}|{BARE_OPS})(?!\s*+[=,]|<(?!%))|\}}")
_FIRM_IN_BRACKETS = re.compile(
    rf"{_ASSIGNMENT}|{GENERIC}|\^{SUFFIX}(?:\(.*\))?\s*:\s*(?://.*)?$|(?:{DOTTED}|{BARE_OPS})\s++[%@^]|(?:func\.)?return\s*$"
)
_LABEL = re.compile(rf"\^{SUFFIX}\s*+(?::|\((?:.*\)\s*:|\s*%{SUFFIX}\s*:[^)]*$|\s*$))")
_DANGLING = re.compile(r"(?:[,=:]|->|\s(?:to|into|wraps|applies|attributes))$")
_RESULT_LIST = re.compile(rf"^{RESULTS}")
_NAMELESS = re.compile(rf"{RESULTS}\s*+[,=]?$")
_LEAVES_NO_RESULT = re.compile(r"%|\}|\S*(?:return|yield)\b|.*->\s*\(\)")
_IS_GENERIC = re.compile(r'(?:%[^="]*+=\s*+)?"')
_KEYWORD = re.compile(
    r"(?:ins|outs|iter_args|attributes|else|do|cond|reducer|loc|to|into|step|case|default|across|applies|with)\b"
    rf"|{IDENTIFIER}\s*+=|\w++\s*+<"
)
_CLAUSE = re.compile(r"[a-z_]++\s*+\((?!.*\)\s*:)")
_NAMED_REGION = re.compile(rf"{IDENTIFIER}\s*+(?:\([^()]*+\)\s*+)?\{{\s*$")
_ENTRY = re.compile(
    rf"(?:{IDENTIFIER}|{STRING})\s*+[=,]|[\d\[@#!(\-]|{STRING}\s*+(?::|\}}|$)"
    rf"|{IDENTIFIER}\s*+:|%{SUFFIX}(?:\[|::)"
)
_OP = re.compile(
    rf"{RESULTS}\s*+=|\^|{STRING}\s*+\(|[\w.]*?(?:return|yield|terminator)\b(?!\s*=)|(?:{DOTTED}|{BARE_OPS})\s*+[^\s=,}}]"
)
_BEYOND_EMPTY_REGION = re.compile(r"\}\s*(?:$|//|\}|else\b|loc\b)")
_BODY = re.compile(r'"?(?:[\w.]*\.)?(?:(func|function)|module)(?![\w.])')
_BLANKS = re.compile(f"[{BLANK}]*+")
_AFTER_BRACE = re.compile(r"\}\s*+(?:($|//)|[),}]|else\b)?")


class Body(Enum):
    """Lit tests seldom indent a module's body, and often not a function's."""

    MODULE = auto()
    FUNCTION = auto()
    OTHER = auto()


def body_of(header: str, start: int = 0) -> Body:
    match = _BODY.match(header, start)
    return Body.OTHER if not match else Body.FUNCTION if match[1] else Body.MODULE


def is_outdented(line: str, column: int, indent: int, body: Body) -> bool:
    """Whether a line's statement, by its indentation, stands outside the region of an op at `indent`."""
    if column > indent or body is Body.MODULE or line[column] in "#!":
        return column <= indent and line[column] in "#!"
    if body is Body.FUNCTION:
        return body_of(line, column) is not Body.OTHER
    return column < indent or line[column] != "^"


def closes(line: str, column: int, indent: int, first: bool, opened_here: bool) -> bool | None:
    """Whether a `}`, by its indentation, closes the region of an op at `indent`.

    False if it closes an outer region, and None if it closes nothing.
    """
    after = _AFTER_BRACE.match(line, column)
    assert after
    if not first:
        return True if opened_here or after[1] is not None or after[0][1:].strip() else None
    if column < indent:
        return False
    return True if column <= indent + 1 or after[1] is None else None


def indent_of(line: str) -> int:
    blanks = _BLANKS.match(line)
    return blanks.end() if blanks else 0


def next_code(lines: list[str], row: int, end: int) -> tuple[int, str]:
    """The first row from `row` on that is neither blank nor a comment, and its text without indent."""
    while row < end:
        text = lines[row].lstrip(BLANK)
        if text and not text.startswith("//"):
            return row, text
        row += 1
    return end, ""


def gist(op: str) -> str:
    """A long op cut down to what `continues` looks at: how it starts and ends, and whether it has types."""
    if len(op) <= 200:
        return op
    head = _RESULT_LIST.sub("%", op, count=1)
    return (
        head if len(head) <= 200 else f"{head[:80]}{': ' if ': ' in head else ':' if ':' in head else ''}{head[-80:]}"
    )


def is_nameless(op: str) -> bool:
    """Whether the text so far holds results and no more."""
    return _NAMELESS.match(op) is not None


def is_generic(op: str, start: int = 0) -> bool:
    return _IS_GENERIC.match(op, start) is not None


def is_firm_start(text: str) -> bool:
    """Whether a line begins a statement wherever it stands."""
    return _FIRM.match(text) is not None


def interrupts(text: str, deeper: bool) -> bool:
    """Whether a line begins a statement even though the op above has a bracket open."""
    return bool(_FIRM_IN_BRACKETS.match(text) or (not deeper and text[0] != "}" and _FIRM.match(text)))


def dangles(op: str) -> bool:
    return _DANGLING.search(op[-12:]) is not None


def is_open_ended(line: str) -> bool:
    """Whether even a firm start on the next line may belong to the op that ends so."""
    return dangles(line) or _may_wrap(line)


def _may_wrap(op: str) -> bool:
    """TFRT writes `%r = execute(%chain)`, and under it the generic op to execute."""
    return op.endswith(")") and ": " not in op and "loc(" not in op


def continues(op: str, text: str, deeper: bool) -> bool:
    """Whether a line, `text`, belongs to the op above it, whose brackets are all closed.

    `op` is that op's `gist`. `deeper` says whether the line is indented more than the op.
    """
    if is_nameless(op):
        if op[-1] == "=":
            return text[0] not in "%}" and (deeper or not _LEAVES_NO_RESULT.match(text))
        return op[-1] == "," or text[0] in "=,"
    if op.endswith(("wraps", "applies")):
        return text[0] not in "%}"
    if op[0] == "^":
        return not op.endswith(":") and text[0] in ":("
    if deeper and text[0] == '"' and op[0] == "%" and _may_wrap(op) and not is_generic(op):
        return True
    if _FIRM.match(text) or _LABEL.match(text):
        return op[-1] == "=" and op[0] in "#!" and text[0] not in "%}" and deeper
    if dangles(op):
        return True
    if op[0] in "#!":
        return text[0] in ":<" or text.startswith("->")
    if is_generic(op):
        return text[0] in ":({<[" or text.startswith(("->", "loc"))
    if text[0] == "%":
        return deeper or (":" not in op and not text.rstrip().endswith(","))
    if text[0].isalpha() or text[0] == "_":
        if deeper or (_may_wrap(op) and _CLAUSE.match(text)):
            return True
        return bool(_KEYWORD.match(text) or (op[-1] == "}" and _NAMED_REGION.match(text)))
    return True


def starts_region(before: str, below: str) -> bool:
    """Whether a `{` that ends a line holds ops and not attributes, by the text before it and the line below."""
    return _OP.match(below) is not None if before.endswith("=") else _ENTRY.match(below) is None


def starts_inline_region(text: str) -> bool:
    """Whether what follows a `{` on its own line is a region's body."""
    return bool(_OP.match(text) or _BEYOND_EMPTY_REGION.match(text))
