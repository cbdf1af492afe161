"""Inserts the `expected-` comments that `--verify-diagnostics` wants for a line's diagnostics.

Before:

    // expected-remark @+1 {{looks odd}}
    ¦"my.use"(%a) : (i1) -> ()

After:

    // expected-remark @+2 {{looks odd}}
    // expected-error @+1 {{`%a` is not defined}}
    "my.use"(%a) : (i1) -> ()
"""

import re

from ..ir.chunk import Chunk
from ..lit.expectations import expectations
from ..syntax.boundaries import indent_of
from ..syntax.buffer import Span, TextEdit
from .rewrite import Rewrite

# `expected-error @+2`
_OFFSET = re.compile(r"expected-[\w\-]++ *+@([+-]\d++)")


def expect(chunk: Chunk, row: int, kind: str, messages: list[str]) -> Rewrite:
    """One comment above `row` for each message. The offsets of other comments are kept true."""
    line, count = chunk.lines[row], len(messages)
    start = int(line.startswith("\ufeff"))
    indent = line[start : indent_of(line)]
    # The expected text is matched as a substring, so a message's first line will do.
    firsts = [message.partition("\n")[0].rstrip() for message in messages]
    comments = [f"{indent}// expected-{kind} @+{count - n} {{{{{text}}}}}\n" for n, text in enumerate(firsts)]
    edits = [TextEdit(Span((row, start), (row, start)), "".join(comments))]
    for other in expectations(chunk.lines, chunk.start, chunk.end):
        at, column = other.at
        shift = count * ((other.line >= row) - (at >= row))
        if shift and (offset := _OFFSET.match(chunk.lines[at], column)):
            edits.append(TextEdit(Span((at, offset.start(1)), (at, offset.end(1))), f"{int(offset[1]) + shift:+}"))
    return Rewrite(edits)
