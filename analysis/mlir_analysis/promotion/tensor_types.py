"""The little of tensor types that promotion needs, without the cost of loading the grammar."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..lexical import mask, split_list

_TENSOR = re.compile(r"tensor\s*<\s*((?:(?:\d+|[?*])\s*x\s*)*)(.*?)\s*>", re.DOTALL)


class TensorType(NamedTuple):
    """`tensor<2x?xf32>`, in parts."""

    shape: tuple[str, ...] | None
    """Each size as written. None for `*`."""
    element: str

    def __str__(self) -> str:
        return f"tensor<{''.join(f'{size}x' for size in (('*',) if self.shape is None else self.shape))}{self.element}>"

    @property
    def dtype(self) -> str:
        """The element type, less what a variant says of its contents."""
        return self.element.partition("<")[0] if self.element.startswith("!") else self.element

    @property
    def is_static(self) -> bool:
        """Whether every size is known."""
        return self.shape is not None and "?" not in self.shape

    def fits(self, other: "TensorType") -> bool:
        """Whether one tensor can have both types."""
        if self.shape is None or other.shape is None:
            return self.dtype == other.dtype
        sizes = zip(self.shape, other.shape, strict=False)
        same_rank = len(self.shape) == len(other.shape)
        return self.dtype == other.dtype and same_rank and all(a == b or "?" in (a, b) for a, b in sizes)

    def cover(self, other: "TensorType") -> "TensorType":
        """The most exact type that takes in both."""
        element = self.element if self.element == other.element else self.dtype
        if self.shape is None or other.shape is None or len(self.shape) != len(other.shape):
            return TensorType(None, element)
        return TensorType(tuple(a if a == b else "?" for a, b in zip(self.shape, other.shape, strict=True)), element)


@lru_cache(maxsize=1024)
def tensor_type(text: str | None) -> TensorType | None:
    """None for a type of any other kind."""
    match = _TENSOR.fullmatch(text or "")
    if not match:
        return None
    sizes = tuple(size.strip() for size in match[1].split("x")[:-1])
    return TensorType(None if "*" in sizes else sizes, match[2])


def element_of(handle_type: str | None) -> str:
    """The `!tf_type.resource<...>` of a handle's type."""
    tensor = tensor_type(handle_type)
    return tensor.element if tensor else handle_type or ""


@lru_cache(maxsize=1024)
def subtype_of(handle_type: str | None) -> TensorType | None:
    """The `T` of `tensor<!tf_type.resource<T>>`, if there is just one."""
    inside = element_of(handle_type).partition("<")[2][:-1]
    return tensor_type(inside.strip()) if len(list(split_list(mask(inside), 0, len(inside)))) == 1 else None
