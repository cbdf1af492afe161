"""The attribute by which XLA's runtime says that some dimensions of the arguments are equal."""

from ..analyses.shapes.facts import MAX_RANK
from ..analyses.shapes.interfaces import LabelsDimensions
from ..attributes import Attribute, integers_of
from ..definitions.dialect import Dialect


def _symbolic_dimensions(shape: Attribute) -> dict[int, int]:
    """In `dense<[-2, -1, 8]>`, -2 and below are labels, and -1 is any size."""
    return {axis: number for axis, number in enumerate(integers_of(shape, MAX_RANK) or ()) if number < -1}


DIALECT = Dialect("rt")

DIALECT.define_attribute("symbolic_shape", LabelsDimensions(_symbolic_dimensions))
