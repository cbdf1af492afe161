"""The func dialect."""

from ..definitions.control_flow import Control, Flow
from ..definitions.dialect import Dialect
from ..definitions.op_syntax import CALL, CONVENTIONAL, OPERAND_TYPES, OpSyntax
from ..definitions.resources import FOLLOWED_BY_TENSORFLOW, RETYPABLE, Reach, StandardFunction
from ..definitions.traits import CALLS_SYMBOL, FUNCTION_TRAITS, RETURN_TRAITS
from ..definitions.type_rules import UNWRITTEN, WHOLE_CLAUSE
from .builtin import STANDARD_STATEMENTS

DIALECT = Dialect("func", bare_statements=STANDARD_STATEMENTS, takes_bare_names=True)

DIALECT.define(
    "func",
    traits=FUNCTION_TRAITS,
    default_dialect="func",
    syntax=CONVENTIONAL,
    interfaces=[StandardFunction("func.return")],
)
DIALECT.define("return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define(
    "call", traits=[CALLS_SYMBOL, RETYPABLE, FOLLOWED_BY_TENSORFLOW], syntax=CALL, flow=Flow(Control.CALL, ("callee",))
)
DIALECT.define("call_indirect", syntax=OpSyntax(operands=[UNWRITTEN]), interfaces=[Reach.FOREIGN])
DIALECT.define("constant", syntax=OpSyntax(results=[WHOLE_CLAUSE]))
