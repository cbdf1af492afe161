"""An op's operands, results and attributes under the names that its definition gives them.

The first of these that fits tells which is which:

1. the generic form, by the counts that the declaration gives (`grouping`);
2. the `assemblyFormat` of a `.td` file, or a format in the dialect's own file (`matcher`);
3. the shipped outline of a format, or else the order in which the operands are written (`outline`).

`inference` then adds the types that the text need not write.
"""

from ...definitions.assembly_format import parse_format
from ..form import Form
from ..per_form import per_form
from . import grouping, inference, outline
from .matcher import match_format
from .parts import Mismatch, Parts

__all__ = ["Mismatch", "Parts", "parts_of"]


@per_form
def parts_of(form: Form) -> Parts:
    """What the text tells. The parts of a broken op, or of one that nothing declares, have no names."""
    if form.fault or form.is_label or form.definition.declaration.detail == "name":
        return Parts(form)
    parts = grouping.of_generic(form) if form.generic else _of_custom(form)
    if not parts.mismatch:
        inference.infer_types(parts)
    return parts


def _of_custom(form: Form) -> Parts:
    definition = form.definition
    declared = definition.declaration.assembly_format
    elements = None if declared is None else parse_format(declared)
    if elements is not None and (parts := match_format(form, elements)):
        return parts
    failed: list[Parts] = []
    for text in definition.formats:
        if parts := match_format(form, parse_format(text) or (), is_of_any_version=True):
            if not parts.mismatch:
                return parts
            parts.mismatch = parts.mismatch._replace(is_declared=False)
            failed.append(parts)
    if failed and len(failed) == len(definition.formats):
        # The one that fits for longest is what was meant.
        return max(failed, key=lambda parts: parts.mismatch.offset if parts.mismatch else 0)
    return outline.of_outline(form)
