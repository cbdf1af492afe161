"""Edits that suit any model dump. Each is a start, an end and a text, and is timed with its undo."""

import re

_OP = re.compile(
    r'\s+(%\w+)(?:, %\w+)? = (?:tf_executor.island wraps )?"?(?:tf|stablehlo)\.\w+"?[ (](%\w+)[,) ].*[>)]$'
)


def middle_op(lines):
    """The line of a plain op half way down, and its match: 1 is its result and 2 its first operand."""
    ops = [(row, match) for row, line in enumerate(lines) if (match := _OP.match(line))]
    return ops[len(ops) // 2]


def edits(lines):
    row, op = middle_op(lines)
    indent = op[0][: op.start(1)]
    results, _, rest = op[0].partition("=")
    copies = [f"{results.replace('%', f'%copy{n}_')}={rest}\n" for n in range(1000)]
    header = next(n for n, line in enumerate(lines) if "func" in line)
    closer = next(
        n for n in range(row, len(lines)) if lines[n].startswith(lines[header].partition("func")[0].rstrip('"') + "}")
    )

    def change(pattern, text, rows):
        n, match = next(((n, match) for n in rows if (match := re.search(pattern, lines[n]))), (0, None))
        return match and ((n, match.start(1)), (n, match.end(1)), text)

    found = {
        "insert an op": ((row, 0), (row, 0), copies[0]),
        "misspell an operand": ((row, op.start(2)), (row, op.end(2)), "%misspelt"),
        "unclosed quote": ((row, 0), (row, 0), f'{indent}%new = "tf.Neg\n'),
        "unclosed brace": ((row, 0), (row, 0), f"{indent}scf.execute_region {{\n"),
        "delete a function's `}`": ((closer, 0), (closer + 1, 0), ""),
        "paste 1,000 lines": ((row, 0), (row, 0), "".join(copies)),
        "an argument's type": change(r"%\w+: tensor<([?\d]+)x", "77", [header, header + 1]),
        "a handle's name": change(r"(%\w+): tensor<\*x!tf_type.resource", "%renamed", [header]),
        "an alias used everywhere": change(r"^!\w+ = tensor<(f32)", "f64", range(header)),
    }
    return {name: edit for name, edit in found.items() if edit}


def undo(lines, start, end, text):
    old = "\n".join(lines[start[0] : end[0] + 1])
    old = old[start[1] : len(old) - len(lines[end[0]]) + end[1]]
    *whole, last = text.split("\n")
    return start, (start[0] + len(whole), len(last) + (0 if whole else start[1])), old
