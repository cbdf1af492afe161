"""The pipeline that a crash reproducer keeps in its `{-# #-}` section, and the cut that drops passes from it."""

import re
from collections.abc import Iterator, Sequence

from ..extraction.dependencies import sections
from ..ir.nodes import Verbatim
from ..lexical import quote, unquote
from ..syntax.buffer import TextEdit
from ..syntax.resource_section import Resource, read_resources, write_resources
from .draft import Cut, Draft

_OWNER = "mlir_reproducer"
# `canonicalize`, `func.func(` or `)`. Options such as `{top-down=true}` may nest, so they are counted off.
_PIECE = re.compile(r"[{}(),]|[^{}(),]+")


def tool_flags(text: str) -> list[str]:
    """The flags with which a `*-opt` does what a reproducer says. None if the text is no reproducer."""
    settings = _settings(text)
    if "pipeline" not in settings:
        return []
    flags = [f"--pass-pipeline={settings['pipeline']}"]
    if settings.get("disable_threading") == "true":
        flags.append("--mlir-disable-threading")
    if settings.get("verify_each") == "false":
        flags.append("--verify-each=false")
    return flags


def pipeline_of(text: str) -> str | None:
    """A reproducer's pipeline, such as `builtin.module(cse)`."""
    return _settings(text).get("pipeline")


def _settings(text: str) -> dict[str, str]:
    start = text.rfind("{-#", 0, max(0, text.rfind(_OWNER)))
    section = text[start : text.find("#-}", start) + len("#-}")] if start >= 0 else ""
    return {each.name: unquote(each.value) for each in read_resources(section) if each.owner == _OWNER}


def is_setting(resource: Resource) -> bool:
    """Whether an entry says how to reproduce a crash."""
    return resource.owner == _OWNER


def _elements(pipeline: str) -> list[str]:
    """`a(b{x=1},c)` as `a(`, `b{x=1}`, `c` and `)`."""
    found, current, depth = [], "", 0
    for piece in _PIECE.findall(pipeline):
        depth += (piece == "{") - (piece == "}")
        if depth or piece not in "(),":
            current += piece
        else:
            found += [current + piece] if piece == "(" else [current, piece.strip(",")]
            current = ""
    return [each.strip() for each in [*found, current] if each.strip()]


def _joined(elements: list[str]) -> str:
    """Leaves out a nested pipeline that has no passes left."""
    kept: list[str] = []
    for element in elements:
        if element == ")" and len(kept) > 1 and kept[-1].endswith("("):
            kept.pop()
        else:
            kept.append(element)
    text = ""
    for element in kept:
        text += element if element == ")" or not text or text.endswith("(") else f",{element}"
    return text


def _passes(draft: Draft) -> Iterator[list[tuple[Verbatim, int]]]:
    for chunk in draft.document.chunks:
        for section in sections(chunk):
            elements = _elements(pipeline_of(section.text) or "")
            yield [(section, number) for number, each in enumerate(elements) if not each.endswith(("(", ")"))]


def _drop_passes(draft: Draft, passes: Sequence[tuple[Verbatim, int]]) -> list[TextEdit]:
    section, dropped = passes[0][0], {number for _, number in passes}
    elements = _elements(pipeline_of(section.text) or "")
    pipeline = quote(_joined([each for number, each in enumerate(elements) if number not in dropped]))
    resources = [
        each._replace(value=pipeline) if is_setting(each) and each.name == "pipeline" else each
        for each in read_resources(section.text)
    ]
    return [TextEdit(section.extent, write_resources(resources))]


PASSES = Cut("passes", _passes, _drop_passes)
