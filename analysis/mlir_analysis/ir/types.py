"""What is certain about a value's type."""

import re

from ..definitions.control_flow import Control
from ..definitions.type_rules import YIELDED
from .nodes import Op, Value

# Past any of these, two spellings may mean one type: defaults, layouts, a dialect's own syntax.
_COMPARABLE = re.compile(r'(?:[^,#("{!]++|!(?:tf_type|tf)\.\w++|)*+(?:![\w$]++\.[\w$.]*+)?')
_LONGEST_CHAIN = 16


def differ(first: str, second: str) -> bool:
    """Whether two spellings are surely different types."""
    texts = ["".join(text.split()).replace("!tf.", "!tf_type.") for text in (first, second)]
    heads = [match[0] if (match := _COMPARABLE.match(text)) else "" for text in texts]
    return not (heads[0].startswith(heads[1]) or heads[1].startswith(heads[0])) or (
        heads == texts and heads[0] != heads[1]
    )


def has_certain_type(value: Value) -> bool:
    """Whether `value.type` rests on a grammar that we know, and not on conventions."""
    form = value.owner.form
    return value.type is not None and (form.is_known or form.is_label or (not value.op and form.symbol is not None))


def type_of(value: Value, depth: int = 0) -> str | None:
    """The type that the definition gives, or else the one that the op's region yields, or that users write.

    A type that conventions gave gives way to another that a user of known syntax writes.
    """
    if value.type and (has_certain_type(value) or not _is_contradicted(value, value.type)):
        return value.type
    if depth > _LONGEST_CHAIN:
        return None
    op = value.op
    if op and YIELDED in op.form.syntax.results and op.regions and op.regions[0].items:
        last, flow = op.regions[0].items[-1], op.form.definition.flow
        count = len(last.operands) if isinstance(last, Op) else 0
        index = value.index * count // len(op.results) if flow and flow.control is Control.REPLICATE else value.index
        if isinstance(last, Op) and index < count:
            yielded = last.operands[index]
            return last.form.operand_types[index] or (type_of(yielded, depth + 1) if yielded else None)
    written = [(user.form.is_known, user.form.operand_types[number]) for user, number in value.uses()]
    types = {type for known, type in written if type and known} or {type for _, type in written if type}
    return types.pop() if len(types) == 1 else None


def _is_contradicted(value: Value, type: str) -> bool:
    users = (user for user in value.users if user.form.is_known)
    written = {user.form.operand_types[number] for user in users for number in user.operand_numbers(value)}
    return any(other and other is not type and differ(other, type) for other in written)
