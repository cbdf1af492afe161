"""All that extraction and reduction know of particular ops: those that they write, and those that cannot be moved."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..definitions.traits import TERMINATOR
from ..ir.functions import is_exit, is_function
from ..ir.nodes import Op, Region
from ..syntax.boundaries import Body

PLACEHOLDER = "builtin.unrealized_conversion_cast"
"""Makes values of any type from nothing, and every tool knows it."""
PLAIN_MODULE = "module {}"
"""The form of a module that says nothing. A parser puts one around a file that has none."""


class FunctionKind(NamedTuple):
    """How a dialect writes a function and its return."""

    function: str
    terminator: str
    most_results: int | None = None
    suffix: str = ""
    """What must follow the signature."""
    value_terminator: str = ""
    """The terminator where there are results, if that is another op."""
    argument_suffix: str = ""
    """What must follow each argument's type."""


_FUNC = FunctionKind("func.func", "return")
_FUNCTION_KINDS = {
    kind.function: kind
    for kind in [
        _FUNC,
        FunctionKind("emitc.func", "emitc.return", most_results=1),
        FunctionKind("gpu.func", "gpu.return"),
        FunctionKind("llvm.func", "llvm.return", most_results=1),
        FunctionKind("spirv.func", "spirv.Return", 1, ' "None"', value_terminator="spirv.ReturnValue"),
        FunctionKind("transform.named_sequence", "transform.yield", argument_suffix=" {transform.consumed}"),
        FunctionKind("tt.func", "tt.return"),
        FunctionKind("util.func", "util.return"),
    ]
}

# For an op with no definition: `my.yield`, `my.ReturnValue`, `hw.output`
_TERMINATOR = re.compile(r"[._](?:yield|return|returnvalue|terminator|condition|output|end)$", re.IGNORECASE)
# Only C++ says so of these.
_NEEDS_ITS_PARENT = re.compile(r"linalg\.index|transform\.match\.structured\..*|\w+\.parallel_insert_slice")
_NEEDS_ITS_FUNCTION = ("llvm.landingpad", "llvm.blocktag")
_NESTS_FREELY = re.compile("affine|linalg|memref|scf|tensor|tosa|transform|tt|ttg|ttng|vector")
"""In other dialects, the C++ of an op within another of its dialect often demands that place."""


def function_kind(function: Op | None) -> FunctionKind:
    """The kind to write in place of a function, so that its ops stay at home."""
    if function and function.form.text.startswith("func @", function.form.name_start):
        return FunctionKind("func", "return")  # Before 2022.
    return _FUNCTION_KINDS.get(function.name if function else "", _FUNC)


def must_be_private(function: Op) -> bool:
    """Whether the module of a function allows a public one only if it exports it."""
    return any("tf_saved_model.semantics" in module.form.entries for module in function.ancestors())


def is_module(region: Region) -> bool:
    """Whether a region holds functions and globals: the top level, or the body of `module`, `gpu.module` and so on."""
    op = region.op
    if op is None:
        return True
    if region.arguments or op.results or is_function(op):
        return False
    return region.body is Body.MODULE or any(is_function(each[0]) for each in region.symbols.values())


def is_terminator(op: Op) -> bool:
    """Whether an op must end its block. Many custom forms leave their terminator out, so being last is not enough."""
    definition, parent = op.form.definition, op.parent.op
    if op.form.successors or definition.has(TERMINATOR):
        return True
    if definition.declaration.detail == "full" or parent is None or op.regions or not is_exit(op):
        return False
    if _TERMINATOR.search(op.name):
        return True
    return not is_module(op.parent) and bool(is_function(parent) or parent.results or parent.form.generic)


def required_parent(op: Op) -> Op | None:
    """The op around this one outside which it is not valid, or may not be."""
    parent, dialect, declaration = op.parent.op, _dialect(op), op.form.definition.declaration
    if op.name in _NEEDS_ITS_FUNCTION:
        return parent
    if op.form.wrapper or parent is None or parent.name in _FUNCTION_KINDS:
        return None
    if _NEEDS_ITS_PARENT.fullmatch(op.name) or any(trait.name == "HasParent" for trait in declaration.traits):
        return parent
    if (declaration.detail != "name" and not declaration.has_verifier) or _NESTS_FREELY.fullmatch(dialect):
        return None
    for outer in op.ancestors():
        if outer.name in _FUNCTION_KINDS or is_module(outer.regions[0]):
            return None
        if _dialect(outer) == dialect:
            return outer
    return None


def required_producers(op: Op) -> list[Op]:
    """The ops that give an op's operands, and for which no argument can stand in: its verifier looks at them."""
    if (dialect := _dialect(op)) not in ("acc", "omp"):
        return []
    return [value.op for value in op.operands if value and value.op and _dialect(value.op) == dialect]


def placeholder(names: Sequence[str], types: Sequence[str]) -> str:
    """An op that defines these values."""
    return f"{', '.join(names)} = {PLACEHOLDER} to {', '.join(types)}"


def branch(like: Op, successor: str) -> str:
    """An unconditional branch in the dialect of another branch. `successor` is such as `^next(%a : i32)`."""
    return f"{'spirv.Branch' if _dialect(like) == 'spirv' else _dialect(like) + '.br'} {successor}"


def _dialect(op: Op) -> str:
    return op.name.partition(".")[0]
