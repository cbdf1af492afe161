"""IREE's stream dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import OpSyntax
from ..definitions.type_rules import UNWRITTEN
from .flow.shapes import sized_results

DIALECT = Dialect("stream")

# Each row of these repeats the scope and the buffer.
DIALECT.define(
    "cmd.parameter.load cmd.parameter.gather cmd.parameter.scatter",
    syntax=OpSyntax(results=[UNWRITTEN], operands=[UNWRITTEN], merges_repeats=True),
)
DIALECT.define("binding.subspan", shape=sized_results)
