"""How an op is written, for snippets, signature help and completion within an op.

The first of these that is at hand gives the template:

1. the `assemblyFormat` of a `.td` file, or a format in the dialect's own file (`formats`);
2. the shipped outline of a format, if the op is written in the regular way (`outlines`);
3. the dialect's `UsualFormat`, for an op with nothing but operands and results;
4. the generic form, which is right for any op.
"""

from functools import lru_cache
from typing import NamedTuple

from ...definitions.assembly_format import Format, parse_format
from ...definitions.declarations import AttributeDeclaration, OpDeclaration
from ...definitions.registry import Registry
from ..usual_format import UsualFormat
from .formats import FormatTemplate, function_type
from .outlines import regular_format
from .pieces import DICTIONARY, Filling, Piece, Placeholder, Template, listed, required_attributes


class OpTemplate(NamedTuple):
    """All that follows an op's name."""

    op: OpDeclaration
    pieces: Template
    is_generic: bool = False
    """Whether the name is in quotes."""


@lru_cache(maxsize=4096)
def custom_template(registry: Registry, name: str) -> OpTemplate | None:
    """None if the op's own syntax is not known."""
    definition = registry.op(name)
    op = definition.declaration
    if op.detail == "name":
        return None
    candidates: list[Format | None] = [] if op.assembly_format is None else [parse_format(op.assembly_format)]
    candidates += map(parse_format, definition.formats)
    if op.outline and op.outline.is_regular:
        candidates.append(regular_format(op, op.outline))
    dialect = registry.dialect(name.partition(".")[0])
    usual = dialect.definition.interface(UsualFormat) if dialect else None
    if usual and _is_plain(op) and name.startswith(usual.prefix):
        candidates.append(parse_format(usual.text))
    made = [FormatTemplate(op, each) for each in candidates if each is not None]
    return OpTemplate(op, max(made, key=lambda each: each.is_exact).template) if made else None


def generic_template(registry: Registry, name: str) -> OpTemplate | None:
    """None if no more than the op's name is known."""
    op = registry.op(name).declaration
    if op.detail == "name":
        return None
    pieces: list[Piece] = ["(", *listed(Filling.OPERAND, op.operands), ")"]
    blocks = [Placeholder(Filling.SUCCESSOR, each.name, each.variadic, each.variadic) for each in op.successors]
    regions = [Placeholder(Filling.REGION, each.name, each.variadic, each.variadic) for each in op.regions]
    needed = tuple(required_attributes(op))
    if op.trait("AttrSizedOperandSegments"):
        needed += (AttributeDeclaration("operandSegmentSizes", "DenseI32ArrayAttr"),)
    pieces += _bracketed("[", blocks, "]")
    pieces += _bracketed("(", regions, ")")
    pieces.append(Placeholder(Filling.DICTIONARY, "attributes", entries=needed) if needed else DICTIONARY)
    types = function_type(listed(Filling.TYPE, op.operands), listed(Filling.TYPE, op.results, "result"))
    return OpTemplate(op, (*pieces, ":", *types), is_generic=True)


def _bracketed(opener: str, placeholders: list[Placeholder], closer: str) -> list[Piece]:
    return (
        [opener, *[piece for placeholder in placeholders for piece in (",", placeholder)][1:], closer]
        if placeholders
        else []
    )


def _is_plain(op: OpDeclaration) -> bool:
    values = (*op.operands, *op.results)
    is_fixed = bool(op.operands and op.results) and all(each.count == "one" for each in values)
    return is_fixed and not (op.regions or op.successors or required_attributes(op) or op.outline)
