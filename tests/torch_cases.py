"""Writes out a line of `shape_rules/torch.txt`, in which Torch's ops are short, as Python calls them.

`aten.view(%x, [%a, -1])` gets the ops that make its constants and lists. `%a` and `%b` are the first two sizes of `%x`.
`-> int, si64` gives the results' types: a word of `_TYPES`, the dtype of a tensor of unknown rank, or a tensor's body.
"""

import ast
import re

_TYPES = {"int", "bool", "float", "list<int>", "list<vtensor>", "tuple<int, int>"}
_CALL = re.compile(r"([\w.]+)\((.*)\)(?: -> (.*))?")


def is_torch(ops):
    return ops.startswith(("aten.", "prim.", "prims."))


def as_torch_operators(text):
    """A function of ONNX-MLIR's generic ops, as Torch-MLIR would import it."""

    def operator(match):
        attributes = re.sub(r"(\w+) = ", r"torch.onnx.\1 = ", match[3] or "")
        types = re.sub(r"!onnx.Seq<tensor<\*xf32>>", "!torch.list<vtensor>", match[4])
        return f"torch.operator {match[1]}{match[2]}{attributes} : {types}"

    text = re.sub(r'("onnx\.\w+")(\(.*?\))( \{.*\})? : (\(.*)', operator, text)
    # All but the types of constants' own literals.
    text = re.sub(r"(dense<[^<>]*> : )tensor<", r"\1literal<", text)
    text = re.sub(r"arith.constant (.*literal(<.*))", r"torch.vtensor.literal(\1) : tensor\2", text)
    text = re.sub(r"\btensor<[\w?*]+>|(?<!%)\bnone(?=[ ,)])", lambda type: vtensor(type[0]), text)
    return text.replace("literal<", "tensor<")


def vtensor(type):
    """`tensor<?x8xf32>` as `!torch.vtensor<[?,8],f32>`, and `none` likewise."""
    if not type.startswith("tensor<") or "!" in type:
        return f"!torch.{type}" if type == "none" else type
    sizes, element = re.fullmatch(r"tensor<((?:[\d?*]+x)*)(.*)>", type).groups()
    shape = "*" if "*" in sizes else f"[{sizes[:-1].replace('x', ',')}]"
    return f"!torch.vtensor<{shape},{element.replace('i32', 'si32').replace('i64', 'si64')}>"


class _Body:
    def __init__(self, types):
        self.types, self.lines = dict(types), []

    def add(self, op, *types, name=None):
        name = name or f"%k{len(self.lines)}"
        names = [name, *(f"%r{name[1:]}_{index}" for index in range(1, len(types)))]
        self.types |= zip(names, types, strict=True)
        self.lines.append(f"{', '.join(names)} = {op}")
        return names

    def call(self, op, operands, *types, name=None):
        given = ", ".join(self.types[each] for each in operands)
        given = f"({given})" if op == "prim.ListConstruct" else given
        return self.add(f"torch.{op} {', '.join(operands)} : {given} -> {', '.join(types)}", *types, name=name)

    def operand(self, node):
        if isinstance(node, ast.Name):
            if (name := node.id.replace("v_", "%", 1)) not in self.types:
                raise ValueError(name)
            return name
        if isinstance(node, ast.List):
            members = [self.operand(each) for each in node.elts]
            kinds = {self.types[each].removeprefix("!torch.") for each in members} or {"int"}
            kind = kinds.pop() if kinds in ({"int"}, {"float"}) else "optional<vtensor>"
            return self.call("prim.ListConstruct", members, f"!torch.list<{kind}>")[0]
        value = ast.literal_eval(node)
        kind = "none" if value is None else type(value).__name__
        text = "" if value is None else f'"{value}"' if kind == "str" else str(value).lower()
        return self.add(f"torch.constant.{kind} {text}", f"!torch.{kind}")[0]


def _result_type(word):
    return f"!torch.{word}" if word in _TYPES else f"!torch.vtensor<{word if word[0] == '[' else f'*,{word}'}>"


def torch_body(ops, arguments):
    """The lines of a case and the names of its last op's results, given the types of the function's arguments."""
    body = _Body(arguments)
    for axis, size in enumerate(["%a", "%b"]):
        body.call("aten.size.int", ["%x", body.operand(ast.Constant(axis))], "!torch.int", name=size)
    for number, op in enumerate(ops.split("; ")):
        name, operands, results = _CALL.fullmatch(op).groups()
        try:
            nodes = ast.parse(f"[{operands.replace('%', 'v_')}]", mode="eval").body.elts
        except SyntaxError as error:
            raise ValueError(operands) from error
        types = map(_result_type, re.split(r", (?!int>)", results or "f32"))
        names = body.call(name, list(map(body.operand, nodes)), *types, name=f"%{number}")
    return body.lines, names
