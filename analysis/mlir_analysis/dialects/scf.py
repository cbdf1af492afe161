"""The scf dialect: structured control flow."""

from ..definitions.control_flow import Control, Flow
from ..definitions.dialect import Dialect
from ..definitions.op_syntax import OPERAND_TYPES, HeaderArguments, OpSyntax
from ..definitions.traits import RETURN_TRAITS, SSACFG_REGIONS, TERMINATOR
from ..definitions.type_rules import FIRST, I1, INDEX, INPUTS, OUTPUTS, RESULTS, UNWRITTEN, Either, Repeated, TypeRule


def _binding(*arguments: TypeRule) -> OpSyntax:
    """`op ... -> (results) {...}`, with a header that binds arguments of these types."""
    return OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN], arguments=HeaderArguments(arguments))


DIALECT = Dialect("scf")

DIALECT.define("yield reduce.return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("reduce", traits=[TERMINATOR], syntax=OPERAND_TYPES)
DIALECT.define("condition", traits=RETURN_TRAITS, syntax=OpSyntax(operands=[I1, INPUTS]))
DIALECT.define(
    "if index_switch", traits=[SSACFG_REGIONS], syntax=_binding(), flow=Flow(Control.BRANCH, first_operand=None)
)
DIALECT.define("execute_region", traits=[SSACFG_REGIONS], syntax=_binding(), flow=Flow(Control.INLINE))
DIALECT.define("for", traits=[SSACFG_REGIONS], syntax=_binding(Either(FIRST, INDEX), RESULTS), flow=Flow(Control.FOR))
DIALECT.define(
    "while", traits=[SSACFG_REGIONS], syntax=OpSyntax(arguments=HeaderArguments([INPUTS])), flow=Flow(Control.WHILE)
)
DIALECT.define("forall", traits=[SSACFG_REGIONS], syntax=_binding(Repeated(INDEX), RESULTS))
DIALECT.define("parallel", traits=[SSACFG_REGIONS], syntax=_binding(INDEX))
