"""What the definition of an op, a type or an attribute says."""

import os

from mlir_analysis.ide.reference import Part, Reference

from .. import markdown
from ..sources import uri_of

_MOST_PARTS = 24


def around(found: list[str], reference: Reference | None) -> list[str]:
    """A hover's own paragraphs, with the summary after their first, and the rest of the reference below them."""
    if not reference:
        return found
    summary = [_foreign(reference.summary, is_line=True)] if reference.summary else []
    return [*found[:1], *summary, *found[1:], *paragraphs(reference)]


def paragraphs(reference: Reference) -> list[str]:
    """All but the name and the summary. The description is last, since it may be long."""
    found = [_section(heading, parts) for heading, parts in reference.parts.items() if parts]
    if reference.traits:
        found.append("**Traits** " + ", ".join(map(markdown.code, reference.traits)))
    if links := " · ".join(_links(reference)):
        found.append(links)
    return [*found, _foreign(reference.description, is_line=False)] if reference.description else found


def part(part: Part) -> str:
    """`rhs`: what it may be."""
    return ": ".join(
        filter(None, (markdown.code(part.name) if part.name else "", part.text and markdown.text(part.text)))
    )


def _section(heading: str, parts: list[Part]) -> str:
    lines = [f"- {part(each) or 'unnamed'}" for each in parts[:_MOST_PARTS]]
    if len(parts) > _MOST_PARTS:
        lines.append(f"- and {len(parts) - _MOST_PARTS:,} more")
    return "\n".join(
        [f"**Declared {heading}**" if " " not in heading else f"**{markdown.text(heading.capitalize())}**", *lines]
    )


def _links(reference: Reference) -> list[str]:
    links = [f"[Documentation]({reference.url})"] if reference.url else []
    if (location := reference.location) and (uri := uri_of(location.file)):
        label = markdown.code(f"{os.path.basename(location.file)}:{location.line + 1}")
        links.append(markdown.link_to(label, uri, location.line + 1, 1))
    return links


def _foreign(text: str, is_line: bool) -> str:
    from ..foreign_markdown import safe, safe_line  # The shipped facts hold no one's text, so need no parser.

    return safe_line(text) if is_line else safe(text)
