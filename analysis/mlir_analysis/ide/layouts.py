"""What a tensor's layout comes to. Its dialect says that, through a `Layout`."""

import re

from ..analyses.buffers.parts import element_bytes
from ..attributes import Attribute, DialectAttribute, DialectType, ShapedType, as_shaped, parse_attribute, parse_type
from ..definitions.memory import Layout
from ..definitions.registry import Registry
from ..ir.memory import is_buffer
from ..lexical import group_end
from ..syntax.form import Form, expand_aliases

Lines = list[tuple[str, str]]
"""Each a title and a text."""

_POINTER_BYTES = 8
_NEAR = 600
"""How far from the cursor a type is looked for."""
# `#blocked`, or the start of `#ttg.blocked<...>`
_ATTRIBUTE = re.compile(r"#[\w$.]+")
# The `tensor` or `!ttg.memdesc` before a `<`
_TYPE_NAME = re.compile(r"[!\w$.]+$")


def of_type(type: str | None, registry: Registry) -> Lines:
    """For the layout of a tensor or a descriptor."""
    shaped = _shaped(type) if type and "#" in type else None
    return of_attribute(shaped.attributes[0], shaped, registry) if shaped and shaped.attributes else []


def of_attribute(attribute: Attribute | None, type: ShapedType | None, registry: Registry) -> Lines:
    """With a type, also what the layout makes of its elements."""
    if not isinstance(attribute, DialectAttribute) or not (
        layout := registry.attribute_interface(attribute.name, Layout)
    ):
        return []
    shape = tuple(size for size in type.shape or () if size is not None) if type and type.element_count else None
    is_pointer = type is not None and is_buffer(str(type.element), registry)
    width = _POINTER_BYTES if is_pointer else element_bytes(type.element) if type else None
    return layout.describe(attribute, shape, width)


def at(form: Form, offset: int) -> Lines:
    """For the layout that is written at an offset of a statement, by an alias or in full."""
    text = form.text
    near = _ATTRIBUTE.finditer(text, max(0, offset - _NEAR), offset + _NEAR)
    if not (match := next((each for each in near if each.start() <= offset <= each.end()), None)):
        return []
    end = group_end(text, match.end()) if text.startswith("<", match.end()) else match.end()
    attribute = parse_attribute(expand_aliases(text[match.start() : end], form.aliases))
    type = _shaped(expand_aliases(_type_around(text, match.start()), form.aliases))
    return of_attribute(attribute, type if type and attribute in type.attributes else None, form.registry)


def _type_around(text: str, offset: int) -> str:
    depth, first = 0, max(0, offset - _NEAR)
    for at in range(offset - 1, first, -1):
        depth += {">": 1, "<": -1}.get(text[at], 0)
        if depth < 0:
            name = _TYPE_NAME.search(text, first, at)
            return text[name.start() : group_end(text, at)] if name else ""
    return ""


def _shaped(text: str) -> ShapedType | None:
    type = parse_type(text)
    return as_shaped(type) if isinstance(type, DialectType) else type if isinstance(type, ShapedType) else None
