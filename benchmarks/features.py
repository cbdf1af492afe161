"""Times each kind of work on the kind of file that it is for, in the editor, on the command line and as a library."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from client import LENS, URI, Client, at, settle, timed, window
from inputs import bufferized, chain_of_blocks, op_definitions, pass_log, small_functions, torch_model, training_step

_USE = re.compile(r'\s+%\w+ = [\w."]+[ (](%\w+)')  # `  %y = arith.addi %x`, where group 1 is `%x`
_PARSE = "import sys, mlir_analysis as m; d = m.parse(open(sys.argv[1]).read())"


def middle_use(text):
    """The position of an op's first operand, half way down."""
    uses = [at(row, use.start(1) + 1) for row, line in enumerate(text.split("\n")) if (use := _USE.match(line))]
    return uses[len(uses) // 2]


def command(name, *arguments):
    return "workspace/executeCommand", {"command": f"mlir-lens.{name}", "arguments": [URI, *arguments]}


def time_editor(text, requests):
    """Opening, a local edit, and then some requests by their labels."""
    row = middle_use(text)["line"]
    with Client(LENS) as client:
        client.open(text)
        opened_at = client.sent_at
        client.diagnostics()
        yield "open, to errors", (client.published_at - opened_at) * 1000
        settle(client, row)
        yield "open, to hints", (time.perf_counter() - opened_at) * 1000
        for label, request in requests.items():
            yield label, timed(lambda request=request: client.request(*request))
        client.replace((row, 0), (row, 0), text.split("\n")[row].replace("%", "%copy_", 1) + "\n")
        client.diagnostics()
        yield "insert an op", (client.published_at - client.sent_at) * 1000


def time_programs(text, commands, programs, definitions=""):
    """Start-up included. A command is given `input.mlir`, and a program the parsed file as `d`."""
    runs = {f"mlir-lens {label}": [*LENS, name, "input.mlir", *rest] for label, (name, *rest) in commands.items()}
    runs |= {
        f"library: {label}": [sys.executable, "-c", f"{_PARSE}; {code}", "input.mlir"]
        for label, code in programs.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input.mlir").write_text(text)
        base = Path(folder, "mlir/IR/OpBase.td")  # With this name, an installed LLVM's files are not read too.
        base.parent.mkdir(parents=True)
        base.write_text(definitions)
        options = {"cwd": folder, "env": os.environ | {"XDG_CACHE_HOME": folder}, "capture_output": True, "check": True}
        for label, run in runs.items():
            yield label, timed(lambda run=run: subprocess.run(run, **options))


def verification(lines):
    text = small_functions(lines // 5)
    on_name = {"textDocument": {"uri": URI}, "position": at(1, 10)}
    yield from time_editor(text, {"hover on an op": ("textDocument/hover", on_name)})
    yield from time_programs(text, {"check": ["check"]}, {"diagnostics": "m.diagnostics(d)"})


def definitions(lines):
    """One op is defined for each ten lines. The first command reads the `.td` file, and the rest find it cached."""
    count = lines // 10
    ops = "".join(f'  %x{n + 1} = "toy.op{n % count}"(%x{n}) : (f32) -> f32\n' for n in range(lines))
    check = ["check", "--definitions", "."]
    yield from time_programs(
        f"func.func @main(%x0: f32) {{\n{ops}  return\n}}\n",
        {"check --definitions": check, "check --definitions, cached": check},
        {"load_definitions, cached": "assert m.load_definitions('.').op('toy.op0').declaration"},
        op_definitions(count),
    )


def buffers(lines):
    text = bufferized(lines)
    here = {"textDocument": {"uri": URI}, "position": middle_use(text)}
    requests = {"hover on a buffer": ("textDocument/hover", here), "peak memory": command("showPeak", at(0, 0))}
    yield from time_editor(text, requests)
    yield from time_programs(text, {"check": ["check"], "memory": ["memory"]}, {"values": "m.values(d)"})


def torch_shapes(lines):
    text = torch_model(lines)
    here = {"textDocument": {"uri": URI}, "position": middle_use(text)}
    yield from time_editor(text, {"hover on a tensor": ("textDocument/hover", here)})
    yield from time_programs(text, {"shapes": ["shapes", "--bind", "x0=8x16"]}, {"values": "m.values(d)"})


def logs(lines):
    """Ten passes, each over a tenth of the lines."""
    text = pass_log(10, lines // 10)
    requests = {
        "list the passes": command("passes"),
        "one pass's diff": command("passDiff", 4),
        "follow an op": command("followOp", middle_use(text), True),
    }
    yield from time_editor(text, requests)
    commands = {"passes": ["passes"], "passes --diff": ["passes", "--diff", "4"]}
    yield from time_programs(text, commands, {"diagnostics": "m.diagnostics(d)"})


def making_tests(lines):
    text = training_step(lines)
    row = middle_use(text)["line"]
    here = at(row, 3)
    requests = {
        "extract five ops": command("extraction", {"start": at(row, 0), "end": at(row + 5, 0)}, False),
        "extract a slice": command("extraction", {"start": here, "end": here}, True),
    }
    yield from time_editor(text, requests)
    commands = {
        "extract": ["extract", "--lines", f"{row + 1}-{row + 5}"],
        "reduce": ["reduce", "-o", "small.mlir", "--match", "tf.Relu", "--", "cat"],
    }
    programs = {
        "extract_slice": f"m.extract_slice(d, ({row}, {here['character']}))",
        "reduce": "m.reduce(d, lambda text: 'tf.Relu' in text)",
    }
    yield from time_programs(text, commands, programs)


FEATURES = {
    "verification": verification,
    "definitions": definitions,
    "buffers": buffers,
    "torch": torch_shapes,
    "logs": logs,
    "tests": making_tests,
}


def large_files(lines):
    """Files that are large in different ways, by their names."""
    return {
        "training step": training_step(lines),
        "functions": small_functions(lines // 5),
        "blocks": chain_of_blocks(lines // 3),
        "buffers": bufferized(lines),
        "pass log": pass_log(lines // 200, 200),
    }


def time_waits(text):
    """For each request, the longest that it keeps another waiting."""
    position = middle_use(text)
    document, point = {"textDocument": {"uri": URI}}, {"start": position, "end": position}
    result = at(position["line"], 3)
    here, screen = document | {"position": position}, document | {"range": window(position["line"])}
    indentation = {"options": {"tabSize": 2, "insertSpaces": True}}
    at_cursor = "hover definition typeDefinition implementation documentHighlight completion signatureHelp"
    features = dict.fromkeys(at_cursor.split(), here) | {
        "references": here | {"context": {"includeDeclaration": True}},
        "rename": here | {"newName": "%renamed"},
        "selectionRange": document | {"positions": [position]},
        "inlayHint": screen,
        "semanticTokens/range": screen,
        "codeAction": document | {"range": point, "context": {"diagnostics": []}},
        "codeLens": document,
        "documentSymbol": document,
        "foldingRange": document,
        "formatting": document | indentation,
    }
    requests = {name: (f"textDocument/{name}", params) for name, params in features.items()}
    item = {"name": "", "kind": 13, "uri": URI, "range": point, "selectionRange": point}
    requests |= {
        "subtypes": ("typeHierarchy/subtypes", {"item": item}),
        "workspace/symbol": ("workspace/symbol", {"query": "f"}),
        "graph": command("graph", position, "both", 50),
        "extract a slice": command("extraction", {"start": result, "end": result}, True),
    }
    with Client(LENS) as client:
        client.open(text)
        client.diagnostics()
        settle(client, position["line"])
        for name, request in requests.items():
            yield name, client.longest_wait_during(*request) * 1000
