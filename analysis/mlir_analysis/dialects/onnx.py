"""The attributes that hold an ONNX model's names for its inputs and their dimensions."""

from ..analyses.shapes.interfaces import LabelsDimensions, NamesArgument
from ..attributes import Attribute
from ..definitions.dialect import Dialect


def _dimension_names(names: Attribute) -> dict[int, str]:
    """Those of `"0:batch,1:length"`."""
    pairs = [pair.strip().partition(":") for pair in names.split(",")] if isinstance(names, str) else []
    return {int(axis): name for axis, _, name in pairs if axis.isdecimal() and len(axis) < 4 and name}


DIALECT = Dialect("onnx")

DIALECT.define_attribute("name", NamesArgument())
DIALECT.define_attribute("dim_params", LabelsDimensions(_dimension_names))
