"""What Torch's types say of shapes. `!torch.tensor` says nothing: any op may resize it in place."""

from collections.abc import Sequence

from ...analyses.shapes.facts import (
    TypeFacts,
    TypeMeaning,
    container_facts,
    followed_bits,
    scalar_facts,
    shaped_facts,
    size_list_facts,
)
from ...attributes import DialectType, KeywordType, Type, parameters_of


def _tensor_facts(type: DialectType) -> TypeFacts:
    """`!torch.vtensor<[?,8],f32>`, `!torch.vtensor<*,unk>` or `!torch.vtensor`."""
    sizes, dtype, *_ = *parameters_of(type), None, None
    element = dtype if isinstance(dtype, Type) else KeywordType("unk")
    shape = (
        [size if isinstance(size, int) and size >= 0 else None for size in sizes] if isinstance(sizes, tuple) else None
    )
    return shaped_facts(shape, element, followed_bits(element))


def _with_sizes(type: DialectType, sizes: Sequence[int | None]) -> DialectType:
    body = (type.body or "*,unk").lstrip()
    rest = body[1:] if body.startswith("*") else body.partition("]")[2]
    return DialectType(type.name, f"[{','.join('?' if size is None else str(size) for size in sizes)}]{rest}")


def holds_integers(type: Type | None) -> bool:
    """Whether it is `!torch.list<int>`."""
    return isinstance(type, DialectType) and (type.body or "").strip().removeprefix("!torch.") == "int"


TENSOR = TypeMeaning(_tensor_facts, _with_sizes)
INTEGER = TypeMeaning(lambda type: scalar_facts(type, 64))
TRUTH = TypeMeaning(lambda type: scalar_facts(type, 1))
NUMBER = TypeMeaning(scalar_facts)
LIST = TypeMeaning(lambda type: size_list_facts(type) if holds_integers(type) else container_facts(type))
TUPLE = TypeMeaning(container_facts)
