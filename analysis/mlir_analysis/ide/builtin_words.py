"""The words that start MLIR's builtin types and attributes. Their `.td` file has no mnemonics for them."""

from typing import NamedTuple

from ..attributes import FloatType, IntegerType
from ..attributes.keywords import keyword_type


class BuiltinWord(NamedTuple):
    """`cpp_class` finds its declaration. `summary` stands in where no `.td` file is at hand."""

    cpp_class: str
    summary: str
    body: str = ""
    """An example of what goes in its `<...>`."""


TYPES = {
    "tensor": BuiltinWord("RankedTensorType", "An array of values, which is not in memory", "4x?xf32"),
    "memref": BuiltinWord("MemRefType", "A reference to an array in memory", "4x?xf32"),
    "vector": BuiltinWord("VectorType", "A short array with fixed or scalable sizes", "4xf32"),
    "complex": BuiltinWord("ComplexType", "A complex number", "f32"),
    "tuple": BuiltinWord("TupleType", "Values of several types, as one", "i32, f32"),
    "index": BuiltinWord("IndexType", "An integer for sizes and positions, as wide as the target chooses"),
    "none": BuiltinWord("NoneType", "A type with no value to speak of"),
}
ATTRIBUTES = {
    "dense": BuiltinWord("DenseIntOrFPElementsAttr", "Every element of a tensor or a vector, or one for all", "0"),
    "dense_resource": BuiltinWord("DenseResourceElementsAttr", "Elements that are kept in a named blob", "name"),
    "sparse": BuiltinWord("SparseElementsAttr", "The positions and values of the elements that are not 0", "[], []"),
    "array": BuiltinWord("DenseArrayAttr", "A list of numbers of one type", "i64: 0"),
    "affine_map": BuiltinWord("AffineMapAttr", "An affine function of dimensions and symbols", "(d0) -> (d0)"),
    "affine_set": BuiltinWord("IntegerSetAttr", "The points that meet affine constraints", "(d0) : (d0 >= 0)"),
    "strided": BuiltinWord("StridedLayoutAttr", "A memref's layout, as strides and an offset", "[1], offset: 0"),
}
BODIED_WORDS = frozenset(word for word, known in (TYPES | ATTRIBUTES).items() if known.body)
SCALARS = (
    *("f32", "i32", "i64", "i1", "index", "f16", "bf16", "f64", "i8", "i16", "i4", "ui8", "ui16", "ui32", "ui64"),
    *("si8", "si16", "si32", "si64", "tf32", "f80", "f128", "f8E4M3FN", "f8E5M2", "f8E4M3", "f8E3M4", "f8E4M3FNUZ"),
    *("f8E5M2FNUZ", "f8E4M3B11FNUZ", "f8E8M0FNU", "f6E2M3FN", "f6E3M2FN", "f4E2M1FN"),
)
"""Those that completion offers, the commonest first."""
_FLOAT_CLASSES = {"bf16": "BFloat16Type", "tf32": "FloatTF32Type"}


def builtin_type(word: str) -> BuiltinWord | None:
    """Also for an integer of any width."""
    type = keyword_type(word)
    if isinstance(type, IntegerType):
        return BuiltinWord(
            "IntegerType", f"{type.signedness.capitalize()} integer of {type.width} bit{'s' * (type.width != 1)}"
        )
    if isinstance(type, FloatType):
        return BuiltinWord(
            _FLOAT_CLASSES.get(word, f"Float{word[1:]}Type"), f"Floating-point number of {type.width} bits"
        )
    return TYPES.get(word)
