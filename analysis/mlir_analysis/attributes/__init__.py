"""The only parser of types, attributes, affine maps and locations.

The IR keeps each of these as the text that was written. Ask here for what a text means: equal texts give one shared,
immutable value, and a text that cannot be read gives None.
"""

from .affine import AffineBinary, AffineDimension, AffineExpression, AffineMap, AffineSymbol, IntegerSet
from .elements import Elements
from .parser import as_shaped, fields_of, parameters_of, parse_attribute, parse_element_type, parse_type
from .sequences import DYNAMIC, values_in
from .types import (
    I1,
    INDEX,
    ComplexType,
    DialectType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    KeywordType,
    ShapedType,
    TupleType,
    Type,
    element_type,
    with_element_type,
)
from .values import Attribute, DialectAttribute, Dictionary, Keyword, StridedLayout, SymbolRef, integers_of

__all__ = [
    "DYNAMIC",
    "I1",
    "INDEX",
    "AffineBinary",
    "AffineDimension",
    "AffineExpression",
    "AffineMap",
    "AffineSymbol",
    "Attribute",
    "ComplexType",
    "DialectAttribute",
    "DialectType",
    "Dictionary",
    "Elements",
    "FloatType",
    "FunctionType",
    "IndexType",
    "IntegerSet",
    "IntegerType",
    "Keyword",
    "KeywordType",
    "ShapedType",
    "StridedLayout",
    "SymbolRef",
    "TupleType",
    "Type",
    "as_shaped",
    "element_type",
    "fields_of",
    "integers_of",
    "parameters_of",
    "parse_attribute",
    "parse_element_type",
    "parse_type",
    "values_in",
    "with_element_type",
]
