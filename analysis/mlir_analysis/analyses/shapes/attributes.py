"""The integers and words in an op's text, in its generic or custom form.

Every op of a file comes through here, so this does without the attribute grammar, which is slow to load.
"""

import re

from ...attributes import Elements, KeywordType, ShapedType, parse_type
from ...lexical import group_end
from ...syntax.form import Form, expand_aliases
from .expressions import UNKNOWN
from .facts import MAX_RANK, Shape, declared

# `dense<[1, 2]> : tensor<2xi64>`
_DENSE = re.compile(r"dense\s*<([^<>]*)>\s*:\s*(.*)", re.DOTALL)
# `array<i64: 1, 2>`, `[1, 2]` or `1 : i64`
_LIST = re.compile(r"array\s*<\s*\w+\s*:?([^<>]*)>|(\[.*\])|(-?\w+)(?:\s*:\s*\w+)?", re.DOTALL)
# One item of those: `1` or `1 : i64`
_ITEM = re.compile(r"([^\s,\[\]:]+)(?:\s*:\s*\w+)?")
# The start of an attribute: `[`, `{`, `"text"`, `12` or `dense<`
_VALUE = re.compile(r'[\[{]|"[^"]*"|[\w#.-]+(<)?')
_TRUTH = {"true": 1, "false": 0}
_LONGEST = 4096


def integers(text: str) -> list[int] | None:
    """Those of `1 : i64`, `[1, 2]`, `array<i64: 1, 2>` or `dense<1> : tensor<2xi64>`, flattened."""
    if len(text) > _LONGEST:
        return None
    if dense := _DENSE.fullmatch(text):
        type = declared(dense[2].strip())
        sizes = (UNKNOWN,) if type.fact.shape is None else type.fact.shape
        shape = tuple(size if isinstance(size, int) else None for size in sizes)
        return Elements(
            "dense", dense[1], ShapedType("tensor", shape, parse_type(type.element) or KeywordType("none"))
        ).integers(2 * MAX_RANK)
    if not (match := _LIST.fullmatch(text)):
        return None
    try:
        words = _ITEM.findall(match[match.lastindex or 0])
        found = [_TRUTH[word] if word in _TRUTH else int(word, 16 if "x" in word else 10) for word in words]
    except ValueError:
        return None
    return found if all(each.bit_length() <= 64 for each in found) else None


def attribute_text(form: Form, name: str) -> str | None:
    """An attribute, or a `name = value` within one, such as a field of `#stablehlo.gather<...>`."""
    if name in form.entries:
        return form.attribute_text(name)
    for outer in form.entries:
        text = form.attribute_text(outer) or ""
        key = re.search(rf"\b{name}\s*=\s*", text) if name in text and not text.startswith('"') else None
        if key and (value := _VALUE.match(text, key.end())):
            end = group_end(text, value.end() - 1) if value[1] or value[0] in "[{" else value.end()
            type = re.match(r"\s*:\s*tensor<[^<>]*>", text[end:])
            return text[key.end() : end + (type.end() if type else 0)]
    return None


def body_text(form: Form) -> str:
    """All after the op's name, with aliases expanded."""
    return expand_aliases(form.text[form.name_end :], form.aliases)


def literal_shape(text: str) -> Shape | None:
    """That of `dense<...> : type`."""
    return declared(text.rpartition(":")[2].strip()).fact.shape if text.startswith("dense") else None
