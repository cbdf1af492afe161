"""Draws from an `assemblyFormat` the few facts that are shipped in its place."""

import re
from collections.abc import Collection

from ...declarations import FormatOutline

# A literal, a variable, a directive with any `<Name>`, or a bracket: `to`, $lhs, custom<Sizes>, )?
_TOKEN = re.compile(r"`[^`]*`|\"[^\"]*\"|\$\w+|[\w-]+(?:\s*<\s*[\w:]+\s*>)?|[()]")
_KEYWORD = re.compile(r"`([A-Za-z_][\w.$]*|->)`")


def outline_of(assembly_format: str, operands: Collection[str], attributes: Collection[str]) -> FormatOutline:
    """The outline of a format, given the names of the op's operands and attributes."""
    written: list[str] = []
    types: list[str] = []
    placed: list[str] = []
    keywords: dict[bool, list[str]] = {True: [], False: []}
    enclosing: list[str] = []  # The directive of each open bracket; "" for an optional group.
    before_colon, previous = None, ""
    tokens = _TOKEN.findall(assembly_format)
    for token in tokens:
        name = f"*{token}" if token in ("operands", "results") else token[1:] if token[0] == "$" else ""
        is_required = "" not in enclosing and "oilist" not in enclosing
        if token == "(":
            enclosing.append(previous if _takes_arguments(previous) else "")
        elif token == ")":
            del enclosing[-1:]
        elif token == "`:`" and is_required:
            before_colon = len(types)
        elif keyword := _KEYWORD.fullmatch(token):
            keywords[is_required].append(keyword[1])
        elif name and "ref" not in enclosing:
            if "type" in enclosing or "functional-type" in enclosing:
                types.append(name)
            elif name in operands or name == "*operands":
                written.append(name)
            elif name in attributes:
                placed.append(name)
        previous = token
    return FormatOutline(
        tuple(written),
        tuple(types),
        0 if before_colon is None else len(types) - before_colon,
        "functional-type" in tokens,
        tuple(placed),
        tuple(keywords[True]),
        tuple(dict.fromkeys(keywords[False])),
        any(token.startswith("custom") for token in tokens),
    )


def _takes_arguments(token: str) -> bool:
    return token in ("type", "functional-type", "qualified", "ref", "oilist") or token.startswith("custom")
