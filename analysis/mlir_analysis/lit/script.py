"""A lit test's RUN lines, as a Bash script."""

import re
import shlex
from collections.abc import Mapping, Sequence

from .one_chunk import chunk_command
from .run_lines import conditions, is_expected_to_fail, run_lines

# No path is ever written into the script: a file's name may hold anything that a shell would act on.
_VARIABLES = {"%s": "LIT_FILE", "%S": "LIT_FOLDER", "%p": "LIT_FOLDER", "%t": "LIT_TEMP_FILE", "%T": "LIT_TEMP_FOLDER"}
# `%s`, `%%`, an escaped character or a quote
_PIECE = re.compile(r"""%[%sSptT]|\\.|["']""")
# `not mlir-opt` says that some chunk of the file fails, which need not be this one.
_NOT_FOR_A_CHUNK = 'not() { [ "$1" = --crash ] && shift; "$@"; [ $? != 127 ]; }'


def script(lines: Sequence[str], substitutions: Mapping[str, str], chunk: str | None = None) -> str:
    """Runs every RUN line until one fails. The variables in `_VARIABLES` must be set.

    `chunk` is the `chunk_text` that will be run, where that is not the whole file.
    """
    runs = list(run_lines(lines))
    if runs and not runs[-1].is_complete:
        problem = f"the command at line {runs[-1].line + 1} ends in a backslash, and nothing continues it"
        return f"echo 'FAIL ({problem})'; exit 1"
    for run in runs:
        if "%if " in run.command and "%{" in run.command:
            return f"echo 'UNRESOLVED (only lit can decide the %if at line {run.line + 1})'; exit 1"
    on_failure, on_success = 'echo "FAIL (exit status $?)"; exit 1', "echo PASS"
    if written := conditions(lines):
        caveat = shlex.quote(f"The test may not be meant to pass here. It says {'; '.join(written)}")
        on_failure = f"""echo "UNRESOLVED (exit status $?)"; printf '%s\\n' {caveat}; exit 1"""
    steps = ["set -o pipefail"]
    if chunk is not None:
        steps.append(_NOT_FOR_A_CHUNK)
    elif is_expected_to_fail(lines):
        on_failure = 'echo "XFAIL (exit status $?, as expected)"; exit 0'
        on_success = 'echo "FAIL (the test passed, but says XFAIL)"; exit 1'
    for run in runs:
        command = run.command if chunk is None else chunk_command(run.command, chunk)
        steps.append("printf '%s\\n' " + shlex.quote(f"RUN at line {run.line + 1}: {command}"))
        # The line is text to `eval`, so that an unclosed quote or a `#` in it ends with it.
        steps.append(f"eval {shlex.quote(_substitute(command, substitutions))} || {{ {on_failure}; }}")
    return "\n".join([*steps, on_success])


def _substitute(command: str, substitutions: Mapping[str, str]) -> str:
    if words := sorted(filter(None, substitutions), key=len, reverse=True):
        # `tf-opt`, but not in `my-tf-opt` or `bin/tf-opt`. A word such as `%ext` may follow anything.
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
