"""Measures `extract` and `checks` against LLVM's own tools, on a folder of lit tests.

    python benchmarks/testing.py llvm-project/mlir/test [--extractions 500] [--seed 1]

`mlir-opt` and `FileCheck` must be on PATH. Only the chunks that `mlir-opt` accepts are used.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mlir_analysis import ChecksError, ExtractionError, Span, TextEdit, extract, extract_slice, parse, with_checks
from mlir_analysis.lexical import without_comments

OPT = ["mlir-opt", "--allow-unregistered-dialect"]


def run(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=300, check=False)


def chunks_in(folder: Path) -> Iterator[tuple[str, str]]:
    """Each chunk's place and its text without comments."""
    for path in sorted(folder.rglob("*.mlir")):
        document = parse(path.read_text(encoding="utf-8"), split=True)
        for chunk in document.chunks:
            if chunk.body.ops:
                text = without_comments("\n".join(document.lines[chunk.start : chunk.end]))
                yield f"{path.name}:{chunk.start + 1}", text + "\n"


def random_extraction(text: str, rng: random.Random) -> str:
    """The slice of a value, or up to six ops in a row."""
    document = parse(text)
    ops = list(document.chunks[0].body.walk_ops())
    op = rng.choice([op for op in ops if not op.form.symbol and op.name != "builtin.module"] or ops)
    if op.results and rng.random() < 0.5:
        return extract_slice(document, rng.choice(op.results))
    row = op.parent.ops[op.parent.ops.index(op) :][: rng.randint(1, 6)]
    return extract(document, Span(op.position, row[-1].end))


def measure_extraction(chunks: list[tuple[str, str]], wanted: int, rng: random.Random) -> None:
    accepted, rejected, refusals = 0, 0, Counter[str]()
    while accepted + rejected < wanted:
        place, text = rng.choice(chunks)
        try:
            result = run(OPT, random_extraction(text, rng))
        except ExtractionError as error:
            if run(OPT, text).returncode == 0:
                refusals[re.sub(r"`.*?`|\d+", "_", str(error))] += 1
            continue
        if result.returncode == 0:
            accepted += 1
        elif run(OPT, text).returncode == 0:
            rejected += 1
            print(f"rejected {place}: {result.stderr.splitlines()[0]}")
    print(f"mlir-opt accepts {accepted} of {wanted} extractions. {refusals.total()} more were refused:")
    for reason, count in refusals.most_common():
        print(f"{count:6} {reason}")


def with_operands_swapped(output: str, rng: random.Random) -> str | None:
    document = parse(output)
    ops = [op for op in document.chunks[0].body.walk_ops() if len(set(filter(None, op.operands))) > 1]
    if not ops:
        return None
    op = rng.choice(ops)
    first, second = (
        op.use(op.operands.index(each)).span for each in rng.sample(list(dict.fromkeys(filter(None, op.operands))), 2)
    )
    buffer = document.buffer
    return buffer.preview([TextEdit(first, buffer.slice(second)), TextEdit(second, buffer.slice(first))])


def judge_checks(place: str, text: str, seed: int) -> list[str]:
    """What became of one chunk."""
    canonical = run([*OPT, "--canonicalize"], text)
    if canonical.returncode:
        return []
    try:
        test = with_checks(parse(text), canonical.stdout)
    except ChecksError as error:
        print(f"refused {place}: {error}")
        return ["chunks"]
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".mlir") as file:
        file.write(test)
        file.flush()
        command = ["FileCheck", "--enable-var-scope", file.name]
        if (result := run(command, canonical.stdout)).returncode:
            print(f"fails {place}: {result.stderr[:400]}")
            return ["chunks"]
        if (swapped := with_operands_swapped(canonical.stdout, random.Random(f"{seed} {place}"))) is None:
            return ["chunks", "pass"]
        if run(command, swapped).returncode == 0:
            print(f"swap not caught {place}")
            return ["chunks", "pass", "swaps"]
    return ["chunks", "pass", "swaps", "caught"]


def measure_checks(chunks: list[tuple[str, str]], seed: int) -> None:
    with ThreadPoolExecutor(2) as pool:
        counts = Counter(word for words in pool.map(lambda each: judge_checks(*each, seed), chunks) for word in words)
    print(f"FileCheck passes the checks of {counts['pass']} of {counts['chunks']} chunks under --canonicalize,")
    print(f"and fails {counts['caught']} of the {counts['swaps']} in which two operands could be swapped.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--extractions", type=int, default=500)
    parser.add_argument("--chunks", type=int, help="for checks (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chunks, rng = list(chunks_in(options.folder)), random.Random(options.seed)
    measure_extraction(chunks, options.extractions, rng)
    measure_checks(chunks if options.chunks is None else rng.sample(chunks, options.chunks), options.seed)


if __name__ == "__main__":
    main()
