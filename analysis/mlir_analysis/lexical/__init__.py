"""MLIR's tokens, groups of brackets and comments, and masks that hide what brackets and strings hold."""

from .characters import Characters, char_at
from .comments import comment_start, without_comments
from .groups import BRACKET, MAX_NESTING, balanced_end, group_end
from .masks import flatten, mask, split_list
from .tokens import (
    ALIAS,
    ANGLE,
    ANY_STRING,
    BLANK,
    GROUP,
    IDENTIFIER,
    STRING,
    SUFFIX,
    SYMBOL,
    VALUE,
    quote,
    unquote,
)

__all__ = [
    "ALIAS",
    "ANGLE",
    "ANY_STRING",
    "BLANK",
    "BRACKET",
    "GROUP",
    "IDENTIFIER",
    "MAX_NESTING",
    "STRING",
    "SUFFIX",
    "SYMBOL",
    "VALUE",
    "Characters",
    "balanced_end",
    "char_at",
    "comment_start",
    "flatten",
    "group_end",
    "mask",
    "quote",
    "split_list",
    "unquote",
    "without_comments",
]
