"""Numbers each function's values in the order of the text.

Before:

    func.func @f(%secret: i32) -> i32 {
      %twice = arith.addi %secret, %secret : i32
      %sum, %carry = arith.addui_extended %twice, %secret : i32, i1
      return %sum : i32
    }

After:

    func.func @f(%arg0: i32) -> i32 {
      %0 = arith.addi %arg0, %arg0 : i32
      %1, %2 = arith.addui_extended %0, %arg0 : i32, i1
      return %1 : i32
    }
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import count

from ..ir.chunk import Chunk
from ..ir.nodes import Value
from .rewrite import Rewrite
from .value_names import may_rename, rename_values


def applies(value: Value) -> bool:
    """Whether to offer the action on a value."""
    return may_rename(value) and not value.name.partition("#")[0].removeprefix(_stem(value)).isdigit()


def strip_names(chunk: Chunk) -> Rewrite:
    """Renames every value to a number, but for ports."""
    return rename_values(chunk, _stem, _numberer)


def _stem(value: Value) -> str:
    return "%" if value.op else "%arg"


def _numberer(kept: set[str]) -> Callable[[str], str]:
    counters = defaultdict[str, "count[int]"](count)

    def number(stem: str) -> str:
        while (name := f"{stem}{next(counters[stem])}") in kept:
            pass
        return name

    return number
