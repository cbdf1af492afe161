"""Times mlir-lens over LSP, on the command line and as a library, and prints Markdown tables of milliseconds."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from client import LENS, Client, at, settle, timed, window
from edits import edits, middle_op, undo
from features import FEATURES, large_files, time_waits
from inputs import pass_log, training_step

ROUNDS = 3
PARTS = ["edits", "requests", "commands", "memory", "waits", *FEATURES]


def answer(client, position):
    """Milliseconds from the last message to its diagnostics and a hover."""
    began = client.sent_at
    client.diagnostics()
    client.ask("hover", position=position)
    return (time.perf_counter() - began) * 1000


def time_edits(command, text):
    lines, is_ours = text.split("\n"), command is LENS
    row, op = middle_op(lines)
    position = at(row, op.start(1) + 1)
    # The peer reads the whole file for each edit, which is slow and varies little.
    rounds = ROUNDS if is_ours or len(lines) < 2_000 else 1
    with Client(command) as client:
        yield "start the server", client.start_up * 1000
        client.open(text)
        opened_at = client.sent_at
        yield "open, to errors and a hover", answer(client, position)
        if is_ours:
            settle(client)
        yield "open, to every diagnostic", (client.published_at - opened_at) * 1000
        for name, edit in edits(lines).items():
            times = defaultdict(list)
            for label, step in [(name, edit), ("undo", undo(lines, *edit))] * rounds:
                client.replace(*step)
                times[label].append(answer(client, position))
                if is_ours:
                    settle(client)
            yield f"{name}, or its undo", max(map(statistics.median, times.values()))
        yield (
            "30 keys a second, worst key",
            max(type_at_speed(client, row, f'{op[0][: op.start(1)]}%new = "tf.Neg"({op[2]}) : ')),
        )
        yield "peak memory (MB)", client.megabytes()


def type_at_speed(client, row, text):
    """Each key's wait, counted from when it was due."""
    client.replace((row, 0), (row, 0), "\n")
    client.diagnostics()
    began = time.perf_counter()
    for column, key in enumerate(text):
        due = began + column / 30
        time.sleep(max(0, due - time.perf_counter()))
        client.replace((row, column), (row, column), key)
        client.diagnostics()
        yield (time.perf_counter() - due) * 1000


def time_requests(text):
    row, op = middle_op(text.split("\n"))
    here = {"position": at(row, op.start(2) + 1)}
    requests = {
        "hover": here,
        "definition": here,
        "references": here | {"context": {"includeDeclaration": True}},
        "documentHighlight": here,
        "completion": here,
        "rename": here | {"newName": "%renamed"},
        "inlayHint": {"range": window(row)},
        "semanticTokens/range": {"range": window(row)},
        "codeAction": {"range": {"start": here["position"], "end": here["position"]}, "context": {"diagnostics": []}},
        "codeLens": {},
        "documentSymbol": {},
        "foldingRange": {},
        "formatting": {"options": {"tabSize": 2, "insertSpaces": True}},
    }
    with Client(LENS) as client:
        client.open(text)
        client.diagnostics()
        waits = []
        for _ in range(200):
            waits.append(timed(lambda: client.ask("definition", **here)))
            time.sleep(0.002)
        yield "worst wait while analysing", max(waits)
        settle(client)
        for feature, params in requests.items():
            times = []
            for _ in range(ROUNDS):  # An edit before each, so that no answer is merely remembered.
                client.replace((row, 0), (row, 0), " ")
                client.replace((row, 0), (row, 1), "")
                client.diagnostics()
                settle(client)
                times.append(timed(lambda feature=feature, params=params: client.ask(feature, **params)))
            yield feature, statistics.median(times)


def time_commands(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.mlir")
        path.write_text(text)
        library = "import sys, mlir_analysis as m; m.diagnostics(m.parse(open(sys.argv[1]).read()))"
        commands = {f"mlir-lens {name}": [*LENS, name] for name in ("check", "facts")}
        commands["mlir-lens opt"] = [*LENS, "opt", "--split-input-file"]
        commands["library: parse and diagnostics"] = [sys.executable, "-c", library]
        for name, command in commands.items():
            yield (
                name,
                timed(lambda command=command: subprocess.run([*command, path], stdout=subprocess.DEVNULL, check=True)),
            )


def memory_over_time(text):
    lines = text.split("\n")
    row, op = middle_op(lines)
    with Client(LENS) as client:
        client.open(text)
        settle(client)
        for count in range(1, 1501):
            line = f'{op[0].replace("%", f"%new{count}_", 1)} loc("edit{count}")\n'
            for edit in ((row, 0), (row, 0), line), ((row, 0), (row + 1, 0), ""):
                client.replace(*edit)
                client.diagnostics()
            if count in (500, 1500):
                yield f"MB after {2 * count:,} edits", client.megabytes("VmRSS")
        for count in range(1, 11):
            client.close()
            client.open(text)
            settle(client)
            if count in (2, 10):
                yield f"MB after opening it {count} more times", client.megabytes("VmRSS")


def time_scale(text):
    row, op = middle_op(lines := text.split("\n"))
    position = at(row, op.start(1) + 1)
    with Client(LENS) as client:
        client.open(text)
        opened_at = client.sent_at
        yield "open, to errors and a hover", answer(client, position)
        settle(client)
        yield "open, to every diagnostic", (client.published_at - opened_at) * 1000
        edit, times = edits(lines)["insert an op"], []
        for step in [edit, undo(lines, *edit)] * 10:
            client.replace(*step)
            times.append(answer(client, position))
        yield "insert an op, or its undo", statistics.median(times)
        yield "peak memory (MB)", client.megabytes()


def table(title, columns):
    rows = {label: None for column in columns.values() for label in column}
    print(f"| {title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for label in rows:
        print(f"| {label} | {' | '.join(column.get(label, '') for column in columns.values())} |")
    print(flush=True)


def show(figure):
    return f"{figure:,.0f}" if figure >= 10 else f"{figure:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="TensorFlow or StableHLO dumps, in place of made-up ones")
    parser.add_argument("--lines", type=int, nargs="+", default=[200, 20_000, 90_000], help="sizes of made-up models")
    parser.add_argument("--peer", default=shutil.which("mlir-lsp-server"), help="mlir-lsp-server, to time beside")
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "scale"], default=PARTS, help="by default, all but scale")
    parser.add_argument("--feature-lines", type=int, nargs="+", default=[200, 10_000], help="sizes of other inputs")
    options = parser.parse_args()
    models = {path.stem: path.read_text() for path in options.files}
    models = models or {f"{lines:,} lines": training_step(lines) for lines in options.lines}
    sizes = {f"{lines:,} lines": lines for lines in options.feature_lines}
    others = {} if options.files else {"500 passes": pass_log(500, 200)}
    if "edits" in options.only:
        columns = {}
        for name, text in models.items():
            ours = dict(time_edits(LENS, text))
            theirs = dict(time_edits([options.peer], text)) if options.peer else {}
            columns[name] = {
                label: show(ours[label]) + (f" / {show(theirs[label])}" if theirs else "") for label in ours
            }
        table("Ours / mlir-lsp-server" if options.peer else "Edit", columns)
    for part, measure, texts in (
        ("requests", time_requests, models | others),
        ("commands", time_commands, models | others),
        ("memory", memory_over_time, dict(list(models.items())[:2])),
        ("scale", time_scale, {f"{n:,} lines": training_step(n) for n in (90_000, 900_000) if "scale" in options.only}),
        ("waits", time_waits, large_files(3 * max(options.feature_lines))),
        *((part, measure, sizes) for part, measure in FEATURES.items()),
    ):
        if texts and part in options.only:
            table(part.title(), {name: {label: show(x) for label, x in measure(text)} for name, text in texts.items()})


if __name__ == "__main__":
    main()
