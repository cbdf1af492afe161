"""Hover on a value."""

from mlir_analysis.analyses.excerpts import shorten
from mlir_analysis.analyses.names import Names
from mlir_analysis.analyses.references import namesakes
from mlir_analysis.ide.topics import role_of
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.cursor import Mention
from mlir_analysis.ir.functions import is_output
from mlir_analysis.ir.nodes import Value
from mlir_analysis.ir.types import type_of

from .. import markdown
from ..open_file import OpenFile
from . import aliases, ops, reference, shapes
from .links import statement_link, used_by


def paragraphs(value: Value, chunk: Chunk, file: OpenFile, mention: Mention) -> list[str]:
    """A value's type, its role in the op at this mention, and its shape, variable, definition and users."""
    type = type_of(value)
    found = [markdown.block(f"{value.name} : {shorten(type, 400)}" if type else value.name)]
    if role := role_of(mention):
        found.append(f"**Operand** of {markdown.code(role[0].name)}, as {reference.part(role[1])}")
    found += ops.signalled_by(value)
    found += shapes.paragraphs(value, chunk, file)
    found += aliases.paragraphs(value, chunk, file)
    if names := chunk.ready(Names):
        found.append(f"**Unique name** {markdown.code(names.name(value))}")
    # An argument's number is news even where it is defined, since a header may have thousands.
    if not (mention.is_definition and value.op):
        found.append(_definition(value, file))
    return [*found, _users(value, file)]


def _definition(value: Value, file: OpenFile) -> str:
    if op := value.op:
        return f"**Defined** by {statement_link(op, file)}" + (
            f", as result {value.index}" if len(op.results) > 1 else ""
        )
    owner, parent = value.owner, value.region.op
    if parent and (owner is parent or owner is value.region.items[0]):
        owner = parent
    name = f"@{owner.form.symbol.name}" if owner.form.symbol else owner.name
    return f"**Defined** as argument {value.index} of {markdown.link(markdown.code(name), file, value.span)}"


def _users(value: Value, file: OpenFile) -> str:
    # One name in `stablehlo.while` stands for an argument of each region.
    users = {user for each in namesakes(value) if each.name == value.name for user in each.users}
    return used_by(users, file) + (". It is an output" if is_output(value) else "")
