"""The passes that make a dump easier to read, or to share."""

from collections.abc import Mapping

from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.rewrites import elide_constants as elision
from mlir_analysis.rewrites import name_values as naming
from mlir_analysis.rewrites import strip_locations as locations
from mlir_analysis.rewrites import strip_names as numbering
from mlir_analysis.rewrites.rewrite import Rewrite

from ..files import InputError
from . import Outcome


def name_values(chunk: Chunk, options: Mapping[str, str]) -> Outcome:
    """`--name-values`: names values after their locations."""
    return _outcome(naming.name_values(chunk))


def strip_names(chunk: Chunk, options: Mapping[str, str]) -> Outcome:
    """`--strip-names`: numbers the values."""
    return _outcome(numbering.strip_names(chunk))


def strip_locations(chunk: Chunk, options: Mapping[str, str]) -> Outcome:
    """`--strip-locations`: removes every `loc(...)`."""
    return _outcome(locations.strip_locations(chunk))


def elide_constants(chunk: Chunk, options: Mapping[str, str]) -> Outcome:
    """`--elide-constants`: drops the data of constants with more than `limit` elements."""
    limit = options.get("limit", str(elision.LIMIT))
    if not limit.isdecimal() or len(limit) > 18:
        raise InputError(f"--elide-constants: the limit must be a number of elements, not {limit!r}")
    return _outcome(elision.elide_constants(chunk, int(limit)))


def _outcome(rewrite: Rewrite) -> Outcome:
    return Outcome(rewrite.edits, rewrite.refusals)
