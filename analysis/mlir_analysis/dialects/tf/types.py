"""The types of resource handles and variants."""

import re
from functools import lru_cache

_RESOURCE = re.compile(r"(?:tensor\s*<[\s\d?*x]*)?!tf(?:_type)?\.resource(?:ref)?\b")


def is_variant(type: str) -> bool:
    """Whether a type is that of a dataset, a tensor list or the like."""
    return "!tf_type.variant" in type or "!tf.variant" in type


@lru_cache(maxsize=1024)
def is_resource(type: str | None) -> bool:
    """Whether a type is a resource handle, or a tensor of them."""
    return type is not None and ".resource" in type and _RESOURCE.match(type) is not None
