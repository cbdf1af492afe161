"""The spirv dialect."""

from ..definitions.dialect import Dialect
from ..definitions.moving import FunctionKind, Moving
from ..definitions.traits import SYMBOL_USER

DIALECT = Dialect(
    "spirv",
    interfaces=[
        FunctionKind(
            "spirv.func", "spirv.Return", most_results=1, suffix=' "None"', value_terminator="spirv.ReturnValue"
        ),
        Moving(branch="Branch"),
    ],
)

DIALECT.define("EntryPoint ExecutionMode ExecutionModeId", traits=[SYMBOL_USER])
