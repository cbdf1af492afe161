"""Recognises the C++ in predicates, builder calls and transformers. What is not recognised is unknown."""

import re
from functools import lru_cache

from ...declarations import ANY, UNKNOWN, Predicate, Transform

CLASS = "cpp-class"
"""The kind of predicate for `isa<T>`, until `linking` has found out which type `T` is."""

FLOATS = {
    "BFloat16": "bf16",
    "FloatTF32": "tf32",
    **{f"Float{bits}": f"f{bits}" for bits in (16, 32, 64, 80, 128)},
    **{f"Float{kind}": f"f{kind}" for kind in ("4E2M1FN", "6E2M3FN", "6E3M2FN", "8E3M4", "8E4M3", "8E4M3FN")},
    **{f"Float{kind}": f"f{kind}" for kind in ("8E4M3FNUZ", "8E4M3B11FNUZ", "8E5M2", "8E5M2FNUZ", "8E8M0FNU")},
}
_FLOAT_WORDS = FLOATS | {name.upper(): name for name in FLOATS.values()}

# A `/* comment */`, blanks, or the `::llvm::` of `::llvm::isa`.
_NOISE = re.compile(r"/\*[^*]*\*/|\s+|(?:::)?\b(?:llvm|mlir)::(?=(?:isa|cast|all_of|get[A-Z]\w*)\b)")
_OLD_CALL = re.compile(r"\$_self\.(isa|cast)<([\w:,]+)>\(\)")  # `$_self.isa<T>()`, before LLVM 17.
_BRACKET_OR_LOGIC = re.compile(r"[(\[{)\]}]|&&|\|\||\?")
_BUILTIN_CONTAINER = (
    r"(?:::)?(?:mlir::)?(?:Shaped|(?:Ranked|Unranked)?Tensor|(?:Base|Unranked)?MemRef|Vector|Complex)Type"
)
_VALUE = r"\$(?!_)(\w+)|\$_op\.get(Operand|Result)\((\d+)\)"  # `$lhs` or `$_op.getOperand(0)`.
_LONGEST = 5000


def normalized(code: str) -> str:
    """C++ without blanks, comments and the namespaces of common functions, and with `isa` and `cast` as functions."""
    return _OLD_CALL.sub(r"\1<\2>($_self)", _NOISE.sub("", code))


def combined(kind: str, children: list[Predicate]) -> Predicate:
    """`and` or `or` of predicates, without nesting or repeats."""
    flat = [each for child in children for each in (child.children if child.kind == kind else (child,))]
    if kind == "or" and any(each.kind == "any" for each in flat):
        return ANY
    kept = tuple({id(each): each for each in flat if each.kind != "any"}.values())
    return kept[0] if len(kept) == 1 else Predicate(kind, (), kept) if kept or kind == "or" else ANY


def negated(child: Predicate) -> Predicate:
    """`not` of a predicate."""
    return child if child.kind == "unknown" else Predicate("not", (), (child,))


def integer(signedness: str = "any", width: int = 0) -> Predicate:
    """The test for an integer type."""
    return Predicate("integer", (signedness, width))


def applied_to(subject: str, test: Predicate) -> Predicate:
    """`test` of the type that some normalized C++ yields, such as `cast<ShapedType>($_self).getElementType()`."""
    if subject == "$_self" or test.kind in ("any", "unknown"):
        return test
    if match := re.fullmatch(rf"cast<{_BUILTIN_CONTAINER}>\((.+)\)\.getElementType\(\)", subject):
        return applied_to(match[1], Predicate("element", (), (test,)))
    if match := re.fullmatch(r"cast<[\w:]+>\((.+)\)|\((.+)\)", subject):
        return applied_to(match[1] or match[2], test)
    if match := re.fullmatch(r"getElementTypeOrSelf\((.+)\)", subject):
        return applied_to(match[1], Predicate("element-or-self", (), (test,)))
    if value := _value(subject.removesuffix(".getType()")):
        return Predicate("type-of", (value,), (test,))
    return UNKNOWN


@lru_cache(maxsize=4096)
def predicate(code: str) -> Predicate:
    """The meaning of the text of a `CPred`."""
    return _expression(normalized(code)) if len(code) < _LONGEST else UNKNOWN


def _expression(code: str) -> Predicate:
    depth, first_close = 0, None
    marks: dict[str, list[int]] = {"?": [], "||": [], "&&": []}
    for mark in _BRACKET_OR_LOGIC.finditer(code):
        if mark[0] in marks:
            if not depth:
                marks[mark[0]].append(mark.start())
        else:
            depth += 1 if mark[0] in "([{" else -1
            first_close = first_close or (None if depth else mark.end())
    if marks["?"]:
        return UNKNOWN
    for sign, kind in (("||", "or"), ("&&", "and")):
        if offsets := marks[sign]:
            spans = zip([-2, *offsets], [*offsets, len(code)], strict=True)
            return combined(kind, [_expression(code[start + 2 : end]) for start, end in spans])
    if code.startswith("(") and first_close == len(code):
        return _expression(code[1:-1])
    if code.startswith("!") and (first_close == len(code) or not re.search("==|!=|<=|>=", code)):
        return negated(_expression(code[1:]))
    return _leaf(code)


def _leaf(code: str) -> Predicate:
    if code in ("true", "false"):
        return ANY if code == "true" else Predicate("or")
    if match := re.fullmatch(r"isa<([\w:,]+)>\((.+)\)", code):
        return applied_to(match[2], combined("or", [Predicate(CLASS, (name,)) for name in match[1].split(",")]))
    if match := re.fullmatch(r"[\w:]*LLVM::isCompatible(FloatingPoint|Vector)Type\((.+)\)", code):
        # Which of them it accepts depends on the version, so this can only say no.
        kinds = [Predicate("vector" if match[1] == "Vector" else "float"), Predicate("dialect-type")]
        return applied_to(match[2], combined("and", [combined("or", kinds), UNKNOWN]))
    if match := re.fullmatch(r"(.+)\.hasTrait<[\w:]*?(\w+)>\(\)", code):
        return applied_to(match[1], Predicate(CLASS, (match[2],)) if match[2] == "ValueSemantics" else UNKNOWN)
    if match := re.fullmatch(r"(.+)\.get(Rank|NumElements)\(\)([=!<>]=|[<>])(\d{1,18})", code):
        kind = "rank" if match[2] == "Rank" else "element-count"
        return _of_shape(match[1], Predicate(kind, (match[3], int(match[4]))))
    if match := re.fullmatch(r"(.+)\.(hasRank|hasStaticShape|isScalable)\(\)", code):
        tests = {"hasRank": "ranked", "hasStaticShape": "static-shape", "isScalable": "scalable"}
        return _of_shape(match[1], Predicate(tests[match[2]]))
    if match := re.fullmatch(r"(.+)\.is(\w+)\((\d{0,9})\)", code):
        return applied_to(match[1], _method(match[2], int(match[3] or 0)))
    for kind, pattern in (("type", r"(.+)\.getType\(\)"), ("element-type", r"getElementTypeOrSelf\((.+)\)")):
        if (match := re.fullmatch(f"{pattern}=={pattern}", code)) and all(values := tuple(map(_value, match.groups()))):
            return Predicate(f"same-{kind}", values)
    return UNKNOWN


def _of_shape(subject: str, test: Predicate) -> Predicate:
    return applied_to(subject, test) if re.match(f"cast<{_BUILTIN_CONTAINER}>", subject) else UNKNOWN


def _method(name: str, width: int) -> Predicate:
    """The meaning of `Type::isSignlessIntOrIndex()` and its like, by the name after `is`."""
    if name in _FLOAT_WORDS:
        return Predicate("float", (_FLOAT_WORDS[name],))
    if name in ("Index", "Float") and not width:
        return Predicate(name.lower())
    if match := re.fullmatch(r"(Signless|Signed|Unsigned)?Int(?:eger)?(OrIndex)?(OrFloat)?", name):
        others = [Predicate(word[2:].lower()) for word in match.groups()[1:] if word]
        return combined("or", [integer((match[1] or "any").lower(), width), *others])
    return UNKNOWN


def _value(code: str) -> str:
    match = re.fullmatch(_VALUE, code)
    return (match[1] or f"{match[2].lower()} {match[3]}") if match else ""


def built_type(call: str) -> str:
    """The type that a builder call makes, as MLIR writes it, or `cpp-class T` for `getType<T>()`, or ""."""
    call = normalized(call)
    if match := re.fullmatch(r"\$_builder\.getIntegerType\((\d+)(?:,(true|false))?\)", call):
        return {None: "i", "true": "si", "false": "ui"}[match[2]] + match[1]
    if match := re.fullmatch(r"\$_builder\.get(\w+)Type\(\)", call):
        return match[1].lower() if re.fullmatch(r"I\d+|Index|None", match[1]) else _FLOAT_WORDS.get(match[1], "")
    if match := re.fullmatch(r"\$_builder\.getType<([\w:]+)>\(\)|([\w:]+)::get\(\$_builder\.getContext\(\)\)", call):
        return f"{CLASS} {match[1] or match[2]}"
    return ""


def transform(transformer: str) -> Transform:
    """What the transformer of a `TypesMatchWith` does."""
    code = normalized(transformer)
    if re.fullmatch(r"\$_self|cast<[\w:]+>\(\$_self\)", code):
        return "same"
    if re.fullmatch(rf"cast<{_BUILTIN_CONTAINER}>\(\$_self\)\.getElementType\(\)", code):
        return "element"
    if re.fullmatch(r"SmallVector<Type,\d>\((cast<\w+>\(\$_self\))\.getNumElements\(\),\1\.getElementType\(\)\)", code):
        return "each-element"
    known: dict[str, Transform] = {
        "getElementTypeOrSelf($_self)": "element-or-self",
        "getI1SameShape($_self)": "i1-same-shape",
        "cast<ShapedType>($_self).clone(IntegerType::get($_self.getContext(),1))": "i1-same-shape",
        "getI32SameShape($_self)": "i32-same-shape",
        "cast<FunctionType>($_self).getInputs()": "inputs",
        "cast<FunctionType>($_self).getResults()": "results",
    }
    return known.get(code.removeprefix("::"), "")
