"""A lit test's RUN lines, as a Bash script."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

_RUN = re.compile(r"//.*?\bRUN:(.*)")
# No path is ever written into the script: a file's name may hold anything that a shell would act on.
_VARIABLES = {"%s": "LIT_FILE", "%S": "LIT_FOLDER", "%p": "LIT_FOLDER", "%t": "LIT_TEMP_FILE", "%T": "LIT_TEMP_FOLDER"}
_PIECE = re.compile(r"""%[%sSptT]|\\.|["']""")
_FILECHECK = re.compile(r"\|\s*(?:\w+=\S*\s+)*(?:FileCheck|filecheck)\b([^|]*)$")
_PREFIXES = re.compile(r"""-check-prefix(?:es)?[= ]+["']?([\w,-]+)""")


class RunLine(NamedTuple):
    line: int
    command: str
    """With the lines that continue it."""


def run_lines(lines: Sequence[str]) -> Iterator[RunLine]:
    first, parts = 0, list[str]()
    for row in [row for row, line in enumerate(lines) if "RUN:" in line]:
        if match := _RUN.search(lines[row]):
            first, text = first if parts else row, match[1].strip()
            parts.append(text.removesuffix("\\").rstrip())
            if not text.endswith("\\"):
                yield RunLine(first, " ".join(parts))
                parts = []


def only_between(lines: Sequence[str], start: int, end: int) -> str:
    """One chunk, without its separator and on its own line numbers, so that messages about it stay true."""
    kept = list(lines[start:end])
    if kept and kept[0].lstrip().startswith("// -----"):
        kept[0] = ""
    return "\n" * start + "\n".join(kept) + "\n"


def script(lines: Sequence[str], substitutions: Mapping[str, str], chunk: str | None = None) -> str:
    """Runs every RUN line until one fails. The variables in `_VARIABLES` must be set.

    `chunk` is the text that will be run, where that is not the whole file.
    """
    steps = ["set -o pipefail"]
    for line, command in run_lines(lines):
        if chunk is not None:
            command = _without_idle_check(command, chunk)
        shown = f"RUN at line {line + 1}: {command}".replace("'", "'\\''")
        # The line is text to `eval`, so that an unclosed quote or a `#` in it ends with it.
        text = _substitute(command, substitutions).replace("'", "'\\''")
        steps += [f"printf '%s\\n' '{shown}'", f"eval '{text}' || {{ echo \"FAIL (exit status $?)\"; exit 1; }}"]
    return "\n".join([*steps, "echo PASS"])


def _without_idle_check(command: str, chunk: str) -> str:
    """FileCheck fails where it finds nothing to check, as in a chunk that only expects a diagnostic."""
    if not (match := _FILECHECK.search(command)):
        return command
    prefixes = ",".join(_PREFIXES.findall(match[1])) or "CHECK"
    if re.search(rf"(?<![\w-])(?:{prefixes.replace(',', '|')})(?:-[A-Z]+(?:-\d+)?)?(?:\{{\w+\}})?:", chunk):
        return command
    return command[: match.start()].rstrip()


def _substitute(command: str, substitutions: Mapping[str, str]) -> str:
    if words := sorted(filter(None, substitutions), key=len, reverse=True):
        whole_words = rf"(?:(?=%)|(?<![\w./%-]))(?:{'|'.join(map(re.escape, words))})(?![\w-])"
        command = re.sub(whole_words, lambda match: substitutions[match[0]], command)
    quote = ""

    def replace(match: re.Match[str]) -> str:
        nonlocal quote
        piece = match[0]
        if piece in _VARIABLES:
            # Step out of any quotes, and back in.
            return f'{quote}"${_VARIABLES[piece]}"{quote}'
        if quote == "'" and piece == "\\'":  # A backslash means nothing in single quotes.
            quote = ""
        elif piece in "'\"" and quote in ("", piece):
            quote = "" if quote else piece
        return "%" if piece == "%%" else piece

    return _PIECE.sub(replace, command)
