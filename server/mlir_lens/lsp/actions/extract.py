"""Extracting the selected ops, or a value's backward slice, to a new file."""

from collections.abc import Iterator

from lsprotocol import types

from mlir_analysis.ir.cursor import items_in, mention_at, region_at
from mlir_analysis.ir.nodes import Op, Value

from . import ActionRequest, CommandOffer


def offers(request: ActionRequest) -> Iterator[CommandOffer]:
    """Whether the types are known is found out only when one is picked."""
    file, chunk, span, _ = request
    kind = types.CodeActionKind.RefactorExtract
    mention = mention_at(chunk, span.start)
    if mention and span.end <= mention.token.span.end:
        if isinstance(mention.target, Value) and mention.target.op:
            title = f"Extract {mention.text} and all that it depends on to a new file"
            yield CommandOffer(title, kind, "extract", [file.uri, file.range(span), True])
    elif span.start < span.end and any(isinstance(each, Op) for each in items_in(region_at(chunk, span.start), span)):
        yield CommandOffer(
            "Extract the selected ops to a new file", kind, "extract", [file.uri, file.range(span), False]
        )
