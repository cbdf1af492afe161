"""The result types of an op whose syntax is not known. Where the text could mean two things, a type stays unknown."""

import re
from typing import Final

from ..definitions.type_rules import OUTPUTS, WRITTEN
from .form import Form
from .type_clause import TypeClause

# A type that only describes the one after it, or a second arrow: `tensor<4xf32> in !a.b`, `!a.b => !a.timepoint`.
_QUALIFIED: Final = re.compile(r"\s(?:in|as|of)\s++(?:!|\w++<)|=>")
_INITIALISED: Final = re.compile(r":[^=:]*+=")  # `: !util.buffer = dense<0> : tensor<4xi8>`
_TYPED_LITERAL: Final = re.compile(r'(?:\d|"|(?:dense|sparse|dense_resource)<_*+>)\s*+:')  # `dense<0> : tensor<4xi8>`
_IS_CONSTANT: Final = re.compile(r"(?i)(?:const|constant|literal)(?:\.\w+)?$")  # `hw.constant`, `vm.const.i32`
_EMPTY_OPERAND_LIST: Final = re.compile(r"\(\s*+\)\s*+(?!->)")  # The `()` in `my.call @f() : () -> i32`


def elides_type_prefix(form: Form) -> bool:
    """Whether an op of unknown syntax may write `i8` for a type of its own dialect."""
    dialect = None if form.has_syntax else form.registry.dialect(form.name.partition(".")[0])
    return dialect is not None and dialect.elides_type_prefix


def conventional_results(form: Form, clause: TypeClause, count: int) -> tuple[str | None, ...]:
    """The types of `count` results."""
    if count and not elides_type_prefix(form):
        if clause.outputs is not None:
            if _outputs_are_results(form, clause):
                return clause.apply([OUTPUTS], count)
        elif _lone_types_are_results(form, clause):
            return clause.apply([WRITTEN], count)
    return (None,) * count


def _outputs_are_results(form: Form, clause: TypeClause) -> bool:
    flat = form.flat
    if _QUALIFIED.search(form.mask, flat.rfind("->") if "->" in flat else max(0, clause.start)):
        return False
    if clause.is_function:
        # With nothing to take, the function type may be the result's own: `address_of(@f) : (i32) -> f32`.
        is_address = bool(clause.inputs) or ("@" in form.mask and not _EMPTY_OPERAND_LIST.search(form.mask))
        return bool(form.operand_slots) or not is_address
    # In `copy %from, %to : A -> B`, B is an operand's type, and the result is a token.
    is_only_clause = clause.start > 0 and flat.find("->", 0, clause.start) < 0
    return not is_only_clause or flat.count("%", form.name_end, clause.start) <= len(clause.inputs)


def _lone_types_are_results(form: Form, clause: TypeClause) -> bool:
    if form.operand_slots or form.region_ends or _INITIALISED.search(form.mask) or _QUALIFIED.search(form.mask):
        return False
    # The type of a literal is the result's too only in a plain constant.
    is_literals = clause.start > 0 and _TYPED_LITERAL.search(form.flat, form.name_end, clause.start)
    return not is_literals or _IS_CONSTANT.search(form.name) is not None
