"""A lit test's RUN lines, as a Bash script."""

import re
import shlex
from collections.abc import Mapping, Sequence

from .filecheck.calls import filecheck_calls, own_calls
from .one_chunk import chunk_command
from .run_lines import RunLine, conditions, is_expected_to_fail, run_lines

# No path is ever written into the script: a file's name may hold anything that a shell would act on.
_VARIABLES = {"%s": "LIT_FILE", "%S": "LIT_FOLDER", "%p": "LIT_FOLDER", "%t": "LIT_TEMP_FILE", "%T": "LIT_TEMP_FOLDER"}
# `%s`, `%%`, an escaped character or a quote
_PIECE = re.compile(r"""%[%sSptT]|\\.|["']""")
# `not mlir-opt` says that some chunk of the file fails, which need not be this one.
_NOT_FOR_A_CHUNK = 'not() { [ "$1" = --crash ] && shift; "$@"; [ $? != 127 ]; }'


def script(
    lines: Sequence[str], substitutions: Mapping[str, str], chunk: str | None = None, keeps_input: bool = False
) -> str:
    """Runs every RUN line until one fails. The variables in `_VARIABLES` must be set.

    `chunk` is the `chunk_text` that will be run, where that is not the whole file. With `keeps_input`, what FileCheck
    was last given through a pipe is left in `$LIT_OUTPUTS/last`.
    """
    runs = list(run_lines(lines))
    if verdict := why_not_runnable(runs):
        return f"echo {shlex.quote(verdict)}; exit 1"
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
        if keeps_input:
            steps.append(': > "$LIT_OUTPUTS/last"')
            for call in reversed([call for call in filecheck_calls(command) if call.pipe]):
                rest = command[call.start :].removeprefix(call.pipe)
                command = f'{command[: call.start]}{call.pipe} tee "$LIT_OUTPUTS/last" |{rest}'
        steps.append(f"{_evaluation(command, substitutions)} || {{ {on_failure}; }}")
    return "\n".join([*steps, on_success])


def capture_script(lines: Sequence[str], substitutions: Mapping[str, str]) -> str:
    """Runs the RUN lines, but saves what each of `own_calls` would be given in `$LIT_OUTPUTS`, under its number.

    A command that fails leaves its messages there too, under its row and `.failed`. FileCheck itself is not run.
    """
    runs = list(run_lines(lines))
    numbers = {(run.line, call.start): number for number, (run, call) in enumerate(own_calls(runs))}
    steps = ["set -o pipefail", _NOT_FOR_A_CHUNK]
    for run in runs:
        if all(line < run.line for line, _ in numbers):
            break
        command = run.command
        for call in reversed(filecheck_calls(command)):
            copy = f'cat {call.input_file} > "$LIT_OUTPUTS/{numbers.get((run.line, call.start), "other")}"'
            command = f"{command[: call.start]}{call.pipe} {copy} {command[call.end :]}"
        messages = f'"$LIT_OUTPUTS/{run.line}.failed"'
        steps.append(f"{_evaluation(command, substitutions)} 2> {messages} && rm {messages}")
    return "\n".join(steps)


def why_not_runnable(runs: list[RunLine]) -> str | None:
    """The verdict on a test whose commands we cannot run."""
    if runs and not runs[-1].is_complete:
        return f"FAIL (the command at line {runs[-1].line + 1} ends in a backslash, and nothing continues it)"
    for run in runs:
        if "%if " in run.command and "%{" in run.command:
            return f"UNRESOLVED (only lit can decide the %if at line {run.line + 1})"
    return None


def _evaluation(command: str, substitutions: Mapping[str, str]) -> str:
    """The line is text to `eval`, so that an unclosed quote or a `#` in it ends with it."""
    return f"eval {shlex.quote(_substitute(command, substitutions))}"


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
