"""All that can be verified from an op's own text, which is done once for each form."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from ...definitions import traits
from ...definitions.declarations import AttributeDeclaration, ValueDeclaration
from ...definitions.sources import Origin
from ...ir.types import differ
from ...syntax.form import Form
from ...syntax.parts import Mismatch, Parts, parts_of
from ...syntax.parts.inference import attribute_type
from ...syntax.parts.parts import counted
from ...syntax.per_form import per_form
from ..shapes.op_facts import UnknownError
from .constraints import described, rules_out
from .interfaces import SymbolUse, Verifier
from .names import misspellings_in
from .type_traits import broken_trait
from .view import OpView

_DENSE_ARRAY_CLASS: Final = re.compile(r"Dense([IF]\d+)ArrayAttr")
_DENSE_ARRAY: Final = re.compile(r"array<\s*(\w+)")  # `array<i64: 1, 2>`


class Finding(NamedTuple):
    """A fault of a form, between two offsets of its text."""

    code: str
    message: str
    start: int
    end: int
    is_certain: bool


class FormVerdict(NamedTuple):
    """What is wrong with a form, and what is left to check of each op that has it."""

    findings: tuple[Finding, ...] = ()
    operand_types: tuple[tuple[int, str], ...] = ()
    """The type that the text gives an operand, by its number."""
    constrained: tuple[tuple[int, ValueDeclaration], ...] = ()
    """The operands whose types the text does not give."""
    has_a_place: bool = False
    """Whether it matters where in a region the op stands, or in which."""
    symbol_use: SymbolUse | None = None


def is_trusted(form: Form) -> bool:
    """Whether the op's declaration is of the text's own version, so that what it rules out is an error."""
    return form.definition.origin is Origin.USER


@per_form
def verdict_on(form: Form) -> FormVerdict:
    """As in MLIR, only the first fault is told: the later ones may follow from it."""
    if misspelt := misspellings_in(form):
        findings = [Finding(each.code, each.message, each.start, each.end, each.is_certain) for each in misspelt]
        return FormVerdict(tuple(findings[:1]))
    parts, definition = parts_of(form), form.definition
    if form.fault or form.is_label:
        return FormVerdict()
    if is_verified(form) and (mismatch := parts.mismatch or next(_mismatches(parts), None)):
        is_outdated = definition.has(traits.CHANGED_SINCE) and not is_trusted(form)
        is_excused = is_outdated and mismatch.code in ("op-operands", "op-type", "op-trait")
        return FormVerdict(() if is_excused else (_finding(form, mismatch),))
    types = parts.operand_types
    declared = zip(parts.declaration.operands, parts.operands, strict=True) if parts.is_exact else ()
    return FormVerdict(
        operand_types=tuple((number, type) for number, type in enumerate(types) if type),
        constrained=tuple((number, each) for each, group in declared for number in group or () if not types[number]),
        has_a_place=definition.has(traits.TERMINATOR) or definition.has(traits.HAS_PARENT) or bool(form.successors),
        symbol_use=definition.interface(SymbolUse) if form.references else None,
    )


def is_verified(form: Form) -> bool:
    """Whether anything declares the op well enough to hold its text against."""
    origin = form.definition.origin
    if origin is None or form.definition.declaration.detail == "name":
        return False
    dialect = form.registry.dialect(form.name.partition(".")[0])
    return origin is Origin.USER or not (dialect and dialect.changes_often)


def _finding(form: Form, mismatch: Mismatch) -> Finding:
    start, end = form.name_start, form.name_end
    if mismatch.offset >= 0 and mismatch.code != "op-results":
        start = min(mismatch.offset, len(form.text) - 1)
        end = start + 1
        while end < len(form.text) and form.text[start : end + 1].isidentifier():
            end += 1
    return Finding(mismatch.code, mismatch.message, start, end, mismatch.is_declared and is_trusted(form))


def _mismatches(parts: Parts) -> Iterator[Mismatch]:
    form = parts.form
    if form.generic:
        yield from _of_regions_and_successors(parts)
    if parts.declaration.detail == "full":
        yield from _of_attributes(parts)
    yield from _of_types(parts)
    if why := broken_trait(parts):
        yield Mismatch("op-trait", f"`{form.name}` {why}")
    verifier = form.definition.interface(Verifier)
    for check in verifier.checks if verifier else ():
        try:
            why = check(OpView(parts))
        except UnknownError:
            continue
        if why:
            yield Mismatch("op-invalid", f"`{form.name}` {why}")


def _of_regions_and_successors(parts: Parts) -> Iterator[Mismatch]:
    form, declaration = parts.form, parts.declaration
    sides = [("region", [each.variadic for each in declaration.regions], len(form.region_ends))]
    if declaration.detail == "full":
        sides.append(("successor", [each.variadic for each in declaration.successors], len(form.successors)))
    for noun, variadic, count in sides:
        least = variadic.count(False)
        if count < least or (count > least and True not in variadic):
            wanted = f"{'at least ' if True in variadic else ''}{counted(least, noun)}"
            yield Mismatch(f"op-{noun}s", f"`{form.name}` has {wanted}, not {count}")


def _of_attributes(parts: Parts) -> Iterator[Mismatch]:
    form, outline = parts.form, parts.declaration.outline
    for declared in parts.declaration.attributes:
        is_in_dictionary = bool(outline and not outline.has_custom_parts and declared.name not in outline.attributes)
        if declared.is_property or not (parts.is_exact or is_in_dictionary):
            continue
        if declared.optional and declared.name not in form.text:
            continue
        if span := parts.attribute_span(declared.name):
            if span.start < span.value and (wrong := _wrong_type(declared, form.text[span.value : span.end])):
                message = f"`{declared.name}` of `{form.name}` must have the type `{wrong[0]}`, not `{wrong[1]}`"
                yield Mismatch("op-attribute", message, span.start)
        elif not (parts.is_exact or declared.name not in form.mask):
            continue  # Another version may give it a clause of its own.
        elif not declared.optional and declared.name not in parts.implied_attributes:
            yield Mismatch("op-attribute", f"`{form.name}` needs the attribute `{declared.name}`")


def _wrong_type(declared: AttributeDeclaration, text: str) -> tuple[str, str] | None:
    """The type that a value in a dictionary should have, and the one that it has."""
    wanted, found = None, None
    if declared.kind in ("IntegerAttr", "FloatAttr"):
        wanted, found = declared.value_type, attribute_type(text)
    elif (kind := _DENSE_ARRAY_CLASS.fullmatch(declared.kind)) and (array := _DENSE_ARRAY.match(text)):
        wanted, found = kind[1].lower(), array[1]
    return (wanted, found) if wanted and found and differ(wanted, found) else None


def _of_types(parts: Parts) -> Iterator[Mismatch]:
    form, declaration = parts.form, parts.declaration
    sides = (
        ("operand", declaration.operands, parts.operands, parts.operand_types),
        ("result", declaration.results, parts.results, parts.result_types),
    )
    for noun, declared, groups, types in sides:
        for each, group in zip(declared, groups, strict=True):
            for number in group or ():
                if (type := types[number]) and rules_out(each.constraint, type, form.registry):
                    yield Mismatch("op-type", wrong_type_message(form, noun, each, type))


def wrong_type_message(form: Form, noun: str, declared: ValueDeclaration, type: str) -> str:
    """Says that an operand or a result does not meet its constraint."""
    subject = f"The {noun} `{declared.name}`" if declared.name else f"The {noun}"
    return f"{subject} of `{form.name}` must be {described(declared.constraint)}, not `{type}`"
