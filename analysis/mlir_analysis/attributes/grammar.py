"""The Lark grammar of types, attributes and affine maps, and the values that its trees become.

Lark takes longer to load than a small file takes to check, so `parser` imports this module on first need.
"""

import re
from typing import Any

from lark import Lark, LarkError, Token, Tree

from ..lexical import ANY_STRING, group_end, unquote
from .affine import AffineBinary, AffineDimension, AffineExpression, AffineMap, AffineSymbol, IntegerSet
from .elements import Elements, read_integer
from .keywords import SHAPED_START, keyword_type, shaped_type
from .types import ComplexType, DialectType, FunctionType, TupleType, Type
from .values import Attribute, DialectAttribute, Dictionary, Keyword, StridedLayout, SymbolRef

_RULES = r"""
?attribute: type
    | NUMBER (":" type)?                                              -> number
    | STRING (":" type)?                                              -> string
    | ATTRIBUTE_NAME (":" type)?                                      -> dialect_attribute
    | WORD_WITH_BODY (":" type)?                                      -> word_with_body
    | PLACEHOLDER                                                     -> word
    | SYMBOL ("::" SYMBOL)*                                           -> symbol
    | "[" _list{attribute}? "]"                                       -> sequence
    | _ARRAY type (":" _list{attribute})? ">"                         -> dense_array
    | "{" (entry ("," entry)* ","?)? "}"                              -> dictionary
    | _STRIDED "[" _list{size}? "]" offset ">"                        -> strided
    | _AFFINE_MAP inputs "->" "(" _list{sum}? ")" ">"                 -> affine_map
    | _AFFINE_SET inputs ":" "(" _list{constraint}? ")" ">"           -> integer_set
entry: (WORD | STRING) ("=" attribute)?
offset: ("," "offset" ":" size)?
size: NUMBER | PLACEHOLDER

?type: plain_type | types "->" (types | plain_type)                   -> function_type
?plain_type: WORD                                                     -> word
    | TYPE_NAME                                                       -> dialect_type
    | SHAPED type (SEPARATOR _list{attribute})? CLOSE                 -> shaped_type
    | _COMPLEX type ">"                                               -> complex_type
    | _TUPLE _list{type}? ">"                                         -> tuple_type
types: "(" _list{type}? ")"                                           -> sequence

inputs: "(" names ")" ("[" names "]")?                                -> sequence
names: _list{WORD}?                                                   -> sequence
constraint: sum COMPARISON sum                                        -> sequence
?sum: product | sum SIGN product                                      -> binary
?product: factor | product PRODUCT factor                             -> binary
?factor: "(" sum ")"
    | WORD                                                            -> affine_input
    | DIGITS                                                          -> number
    | SIGN factor                                                     -> signed

_list{item}: item ("," item)*

_COMPLEX.3: /complex\s*</
_TUPLE.3: /tuple\s*</
_ARRAY.3: /array\s*</
_STRIDED.3: /strided\s*</
_AFFINE_MAP.3: /affine_map\s*</
_AFFINE_SET.3: /affine_set\s*</
WORD_WITH_BODY.2: /([A-Za-z_][\w$.]*)?<\d+>/
WORD: /[A-Za-z_][\w$.]*/
TYPE_NAME: /![\w$.\-]+(<\d+>)?/
ATTRIBUTE_NAME: /#[\w$.\-]+(<\d+>)?/
NUMBER: /[-+]?(0x[0-9A-Fa-f]+|\d+(\.\d*)?([eE][-+]?\d+)?)/
DIGITS: /0x[0-9A-Fa-f]+|\d+/
STRING: /"[^"\\]*(\\.[^"\\]*)*"/
SYMBOL: /@([\w$.\-]+|"[^"\\]*(\\.[^"\\]*)*")/
PLACEHOLDER: /[?*]/
SIGN: /[-+]/
PRODUCT: /\*|floordiv|ceildiv|mod/
COMPARISON: /[<>=]\s*=/
SEPARATOR: ","
CLOSE: ">"
%ignore /\s+/
"""
_PARSER = Lark(f"{_RULES}SHAPED.3: /{SHAPED_START}/", start="attribute", parser="lalr")

# Group 1 is the bracket that opens a body for others to read, as in `!tt.ptr<`, `dense<` or `loc(`.
_BODY_START = re.compile(
    rf"{ANY_STRING}|{SHAPED_START}|(?:complex|tuple|array|strided|affine_map|affine_set)\s*<"
    r"|(?:[!#]?[\w$.\-]*+(?=<(?!=))|loc(?=\())(.)|[!#]?[\w$.]++"
)
_NUMBERED_BODY = re.compile(rf"{ANY_STRING}|<(\d+)>")  # `<0>` in `#foo.bar<0>`, once bodies are numbered
_CONSTANTS = ("dense", "sparse", "dense_resource", "opaque")


def parse(text: str) -> Attribute | None:
    """The type or attribute that is all of `text`, or None."""
    builder = _Builder(text)
    try:
        value: Attribute = builder.build(_PARSER.parse(builder.outline))
    except (LarkError, ValueError, RecursionError):
        return None
    return value


class _Builder:
    """Makes one text's value. Each method that is named after a rule is given that rule's children."""

    def __init__(self, text: str) -> None:
        self._bodies: list[str] = []
        self._affine_inputs: dict[str, AffineExpression] = {}
        self.outline = self._number_bodies(text)
        """What the grammar sees: the text with a number for each body, which may be huge or in any syntax."""

    def build(self, node: Tree[Token] | Token) -> Any:
        if isinstance(node, Token):
            return node
        if node.data in ("affine_map", "integer_set"):
            return getattr(self, node.data)(self._bind_inputs(self.build(node.children[0])), node.children[1:])
        return getattr(self, node.data)(*map(self.build, node.children))

    def sequence(self, *members: Any) -> tuple[Any, ...]:
        return members

    def number(self, literal: Token, _type: Any = None) -> int | float:
        is_integer = "x" in literal or literal.lstrip("+-").isdigit()
        return read_integer(literal) if is_integer else float(literal)

    def string(self, literal: Token, _type: Any = None) -> str:
        return unquote(str(literal))

    def word(self, word: Token) -> Attribute:
        if word in ("true", "false"):
            return str(word) == "true"
        return keyword_type(str(word)) or Keyword(str(word))

    def word_with_body(self, token: Token, type: Any = None) -> Attribute:
        name, body = self._split(token)
        if name in _CONSTANTS and type is not None:
            return Elements(name, body or "", _as_type(type))
        return DialectAttribute(name, body)

    def dialect_attribute(self, token: Token, _type: Any = None) -> Attribute:
        return DialectAttribute(*self._split(token[1:]))

    def symbol(self, *parts: Token) -> Attribute:
        return SymbolRef(tuple(unquote(part[1:]) for part in parts))

    def dense_array(self, _type: Any, *members: Attribute) -> Attribute:
        return members

    def dictionary(self, *entries: tuple[str, Attribute]) -> Attribute:
        return Dictionary(entries)

    def entry(self, key: Token, value: Attribute = True) -> tuple[str, Attribute]:
        return unquote(str(key)), value

    def strided(self, *strides_then_offset: int | None) -> Attribute:
        return StridedLayout(strides_then_offset[:-1], strides_then_offset[-1])

    def offset(self, size: int | None = 0) -> int | None:
        return size

    def size(self, token: Token) -> int | None:
        return None if token == "?" else read_integer(token)

    def dialect_type(self, token: Token) -> Type:
        return DialectType(*self._split(token[1:]))

    def function_type(self, inputs: tuple[Any, ...], results: Any) -> Type:
        results = results if isinstance(results, tuple) else (results,)
        return FunctionType(tuple(map(_as_type, inputs)), tuple(map(_as_type, results)))

    def complex_type(self, element: Any) -> Type:
        return ComplexType(_as_type(element))

    def tuple_type(self, *members: Any) -> Type:
        return TupleType(tuple(map(_as_type, members)))

    def shaped_type(self, start: Token, element: Any, *rest: Any) -> Type:
        written = self.outline[rest[0].start_pos : rest[-1].start_pos].rstrip()
        written = _NUMBERED_BODY.sub(lambda m: f"<{self._bodies[int(m[1])]}>" if m[1] else m[0], written)
        return shaped_type(start, _as_type(element), rest[1:-1], written)

    def affine_map(self, counts: tuple[int, int], results: list[Any]) -> Attribute:
        return AffineMap(*counts, tuple(map(self.build, results)))

    def integer_set(self, counts: tuple[int, int], constraints: list[Any]) -> Attribute:
        built = map(self.build, constraints)
        return IntegerSet(*counts, tuple((left, "".join(relation.split()), right) for left, relation, right in built))

    def affine_input(self, name: Token) -> AffineExpression:
        if name not in self._affine_inputs:
            raise ValueError(f"{name} is no dimension or symbol")
        return self._affine_inputs[name]

    def binary(self, left: AffineExpression, operator: Token, right: AffineExpression) -> AffineExpression:
        return AffineBinary(str(operator), left, right)

    def signed(self, sign: Token, operand: AffineExpression) -> AffineExpression:
        if sign == "+":
            return operand
        return -operand if isinstance(operand, int) else AffineBinary("*", operand, -1)

    def _bind_inputs(self, names: tuple[tuple[Token, ...], ...]) -> tuple[int, int]:
        dimensions, symbols = names if len(names) == 2 else (names[0], ())
        self._affine_inputs = {name: AffineDimension(position) for position, name in enumerate(dimensions)}
        self._affine_inputs |= {name: AffineSymbol(position) for position, name in enumerate(symbols)}
        return len(dimensions), len(symbols)

    def _number_bodies(self, text: str) -> str:
        pieces: list[str] = []
        done = position = 0
        while match := _BODY_START.search(text, position):
            position = match.end()
            if not match[1]:
                continue
            end = group_end(text, position - 1)
            if end < 0:
                break
            pieces.append(f"{text[done : position - 1]}<{len(self._bodies)}>")
            self._bodies.append(text[position : end - 1])
            done = position = end
        return "".join([*pieces, text[done:]])

    def _split(self, token: str) -> tuple[str, str | None]:
        name, _, number = token.partition("<")
        return name, self._bodies[int(number[:-1])] if number else None


def _as_type(value: object) -> Type:
    if not isinstance(value, Type):
        raise ValueError(f"{value} is no type")
    return value
