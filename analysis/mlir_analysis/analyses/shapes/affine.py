"""The results of an `affine_map`, as expressions."""

import ast
import operator
import re
from collections.abc import Callable, Sequence

from .arithmetic import ceil_divide, floor_divide, modulo
from .expressions import UNKNOWN, Dim
from .op_facts import UnknownError

# `affine_map<(d0)[s0] -> (d0 + s0)>`, as its dimensions, its symbols and its results
MAP = r"affine_map\s*<\s*\(([^()]*)\)\s*(?:\[([^\[\]]*)\])?\s*->\s*\(([^<>]{0,2000})\)\s*>"
# Python has no `ceildiv`, but `@` binds as tightly.
_WORDS = {"floordiv": "//", "ceildiv": "@", "mod": "%"}
_OPERATORS: dict[type[ast.operator], Callable[[Dim, Dim], Dim]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: floor_divide,
    ast.Mod: modulo,
    ast.MatMult: ceil_divide,
}


def parameters(map: re.Match[str]) -> list[str]:
    """Those of a match of `MAP`: dimensions, then symbols."""
    return f"{map[1]} {map[2] or ''}".replace(",", " ").split()


def apply(map: re.Match[str], operands: Sequence[Dim]) -> list[Dim]:
    """The results of a match of `MAP`, given a value for each of its parameters."""
    if len(names := parameters(map)) != len(operands):
        raise UnknownError
    values = dict(zip(names, operands, strict=True))

    def evaluate(node: ast.AST) -> Dim:
        match node:
            case ast.Constant(int(number)):
                return number if number.bit_length() <= 64 else UNKNOWN
            case ast.Name(name):
                return values.get(name, UNKNOWN)
            case ast.UnaryOp(ast.USub(), inner):
                return -evaluate(inner)
            case ast.BinOp(left, kind, right) if type(kind) in _OPERATORS:
                return _OPERATORS[type(kind)](evaluate(left), evaluate(right))
        return UNKNOWN

    if not re.fullmatch(r"(?:[A-Za-z_]\w*+|\d++(?!\w)|[\s,()*+-]|)*+", map[3]):
        raise UnknownError
    text = re.sub(r"\w+", lambda word: _WORDS.get(word[0], word[0]), map[3])
    try:
        listed = ast.parse(f"[{text}]", mode="eval").body
        return [evaluate(each) for each in listed.elts] if isinstance(listed, ast.List) else []
    except (SyntaxError, RecursionError):
        raise UnknownError from None
