"""An op as a dialect's checks see it."""

from ...attributes import AffineMap, Attribute, DialectType, ShapedType, Type, integers_of, parse_attribute, parse_type
from ...definitions.assembly_format import ALL_RESULTS
from ...ir.types import differ
from ...syntax.parts import Parts
from ...syntax.parts.parts import counted
from ...syntax.signatures import signature_of
from ...syntax.type_clause import Types
from ..shapes.op_facts import UnknownError

Shape = tuple[int | None, ...]

_DYNAMIC = -(2**63)
"""What the generic form writes among numbers where an operand gives the value."""
_MOST_NUMBERS = 4096


class OpView:
    """Operands, results and attributes by their declared names.

    Where the text does not tell, a method raises `UnknownError`, and the check that asked says nothing.
    """

    def __init__(self, parts: Parts) -> None:
        self.parts, self.form = parts, parts.form

    def texts(self, name: str) -> Types:
        """The types of a group of operands or results, with None for each that is not known."""
        if (types := self.parts.types(name)) is None:
            raise UnknownError
        return types

    def count(self, name: str) -> int:
        """How many operands or results are in a group."""
        return len(self.texts(name))

    def types(self, name: str) -> list[Type]:
        """The types of a group."""
        types = [type for text in self.texts(name) if (type := parse_type(text))]
        if len(types) < self.count(name):
            raise UnknownError
        return types

    def type(self, name: str) -> Type:
        """The type of one operand or result."""
        if len(types := self.types(name)) != 1:
            raise UnknownError
        return types[0]

    def shaped(self, name: str) -> ShapedType:
        """The same, for a tensor, a memref or a vector."""
        if not isinstance(type := self.type(name), ShapedType):
            raise UnknownError
        return type

    def shape(self, name: str) -> Shape:
        """The sizes of one operand or result, with None for `?`. A scalar has none."""
        return shape_of(self.type(name))

    def shapes(self, name: str) -> list[Shape]:
        """Those of a group."""
        return list(map(shape_of, self.types(name)))

    def has(self, name: str) -> bool:
        """Whether an attribute is written."""
        if self.parts.attribute_span(name):
            return True
        if not self.parts.is_exact:
            raise UnknownError
        return False

    def attribute(self, name: str) -> Attribute:
        """The value of an attribute that is written."""
        if (value := self.parts.attribute(name)) is None:
            raise UnknownError
        return value

    def array(self, name: str) -> tuple[Attribute, ...]:
        """The members of an array."""
        if not isinstance(value := self.attribute(name), tuple):
            raise UnknownError
        return value

    def affine_map(self, name: str) -> AffineMap:
        """An attribute that is an affine map."""
        if not isinstance(value := self.attribute(name), AffineMap):
            raise UnknownError
        return value

    def integers(self, name: str) -> list[int]:
        """The numbers in an attribute."""
        return numbers_in(self.attribute(name))

    def index_list(self, name: str) -> Shape:
        """A list such as `[%a, 4]`, with None for each operand."""
        text = (self.parts.attribute_text(name) or "").replace("%", str(_DYNAMIC))
        numbers = numbers_in(parse_attribute(f"[{text[1:-1]}]" if text.startswith("(") else text))
        return tuple(None if number == _DYNAMIC else number for number in numbers)


def numbers_in(attribute: Attribute | None) -> list[int]:
    """Raises if it holds anything else."""
    if (numbers := integers_of(attribute, _MOST_NUMBERS)) is None:
        raise UnknownError
    return numbers


def shape_of(type: Type) -> Shape:
    """Raises for a type of unknown rank, and for a dialect's, which may have a shape of its own."""
    if isinstance(type, DialectType) or (isinstance(type, ShapedType) and type.shape is None):
        raise UnknownError
    return type.shape or () if isinstance(type, ShapedType) else ()


def contrast(actual: Types, wanted: Types, noun: str) -> tuple[str, str] | None:
    """What there is and what there should be, where they first differ."""
    if len(actual) != len(wanted):
        return counted(len(actual), noun), str(len(wanted) or "none")
    for number, (found, right) in enumerate(zip(actual, wanted, strict=True)):
        if found and right and differ(found, right):
            return f"`{found}`" + (f" as {noun} #{number}" if len(actual) > 1 else ""), f"`{right}`"
    return None


def own_results(op: OpView, region: int) -> Types:
    """For `RegionTypes`: the types of the op's results."""
    return op.texts(ALL_RESULTS)


def signature_inputs(op: OpView, region: int) -> Types | None:
    """For `RegionTypes`: what a generic function takes. A custom one writes its arguments only once."""
    signature = signature_of(op.form) if op.form.generic else None
    return signature and signature.inputs


def signature_results(op: OpView, region: int) -> Types | None:
    """For `RegionTypes`: what a function returns."""
    signature = signature_of(op.form)
    return signature and signature.results
