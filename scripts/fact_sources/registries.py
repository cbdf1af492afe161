"""Asks programs which ops they have. Each runs in its own process, as two builds of MLIR cannot share one."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mlir_analysis.definitions.declarations import AttributeDeclaration, OpDeclaration, ValueDeclaration

_TENSORFLOW = """
from tensorflow.core.framework.op_def_pb2 import OpList
from tensorflow.python.client import pywrap_tf_session as session
ops = OpList.FromString(session.TF_GetBuffer(session.TF_GetAllOpList())).op
values = lambda all: [(v.name, "variadic" if v.number_attr or v.type_list_attr else "one") for v in all]
answer = [(op.name, values(op.input_arg), values(op.output_arg), [a.name for a in op.attr]) for op in ops]
"""
IREE_CONTEXT = "from iree.compiler import ir; context = ir.Context()"
LITERT_CONTEXT = """
from litert_converter import converter_api_ext
from litert_converter.mlir import ir
context = ir.Context()
converter_api_ext.prepare_mlir_context(context)
"""


def tensorflow_ops(site: Path) -> list[OpDeclaration]:
    """The ops of TensorFlow's runtime. MLIR accepts those that it has no definition of, and does not verify them."""
    return [
        OpDeclaration(
            f"tf.{name}",
            "name",
            operands=tuple(ValueDeclaration(*each) for each in operands),
            results=tuple(ValueDeclaration(*each) for each in results),
            attributes=tuple(AttributeDeclaration(each, optional=True) for each in attributes),
        )
        for name, operands, results, attributes in _answer(site, _TENSORFLOW, None)
    ]


def registered_ops(site: Path, library: Path, dialects: Iterable[str], context: str) -> list[OpDeclaration]:
    """The ops of a compiler library, by name only: those of its strings that the `context` knows as ops."""
    pattern = rf"(?=((?:{'|'.join(dialects)})\.[\w.]+)\x00)".encode()
    names = sorted({name.decode() for name in re.findall(pattern, library.read_bytes())})
    code = (
        f"{context}\ncontext.load_all_available_dialects()\nanswer = [*filter(context.is_registered_operation, given)]"
    )
    return [OpDeclaration(name, "name") for name in _answer(site, code, names)]


def allows_unknown(opt_tool: Path, dialect: str) -> tuple[bool, bool]:
    """Whether a tool accepts an op, and a type, that a dialect does not define."""

    def accepts(text: str) -> bool:
        return not subprocess.run([opt_tool], input=text.encode(), capture_output=True).returncode

    return accepts(f'"{dialect}.no_such"() : () -> ()'), accepts(f"func.func private @f(!{dialect}.no_such)")


def _answer(site: Path, code: str, given: Any) -> Any:
    program = f"import json, sys\ngiven = json.load(sys.stdin)\n{code}\nprint(json.dumps(answer))"
    environment = os.environ | {"PYTHONPATH": str(site)}
    printed = subprocess.check_output(
        [sys.executable, "-c", program], input=json.dumps(given).encode(), env=environment
    )
    return json.loads(printed.splitlines()[-1])
