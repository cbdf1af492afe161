"""The llvm dialect."""

from ..definitions.control_flow import Control, Flow
from ..definitions.dialect import Dialect
from ..definitions.op_syntax import CAST, CONVENTIONAL, OPERAND_TYPES, RESULT_TYPE_FIRST, SAME_TYPES, OpSyntax
from ..definitions.traits import FORWARDS_LAST_OPERANDS, FUNCTION_TRAITS, RETURN_TRAITS, TERMINATOR
from ..definitions.type_rules import FIRST, FIRST_OUTPUT, LAST, SECOND, UNWRITTEN, WRITTEN, BooleansLike, ElementOf
from .func import function_body

DIALECT = Dialect("llvm")

DIALECT.define(
    "add sub mul udiv sdiv urem srem and or xor shl lshr ashr fadd fsub fmul fdiv frem fneg freeze", syntax=SAME_TYPES
)
DIALECT.define(
    "bitcast addrspacecast inttoptr ptrtoint sext zext trunc fpext fptrunc sitofp uitofp fptosi fptoui", syntax=CAST
)
DIALECT.define("func", traits=FUNCTION_TRAITS, syntax=CONVENTIONAL, interfaces=[function_body("llvm.return")])
DIALECT.define("return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("call", flow=Flow(Control.CALL, ("callee",)))
DIALECT.define("call_intrinsic", syntax=OpSyntax(operands=[UNWRITTEN], has_quoted_name=True))
DIALECT.define("br cond_br", traits=[TERMINATOR, FORWARDS_LAST_OPERANDS], syntax=CONVENTIONAL)
DIALECT.define("mlir.constant mlir.undef mlir.poison mlir.zero mlir.addressof landingpad", syntax=RESULT_TYPE_FIRST)
DIALECT.define("icmp fcmp", syntax=OpSyntax(results=[BooleansLike(FIRST)], operands=[FIRST]))
DIALECT.define("select", syntax=OpSyntax(results=[SECOND], operands=[FIRST, SECOND]))
DIALECT.define("insertvalue insertelement", syntax=OpSyntax(results=[FIRST], operands=[UNWRITTEN]))
DIALECT.define("extractelement", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, UNWRITTEN]))
DIALECT.define(
    "alloca",
    syntax=OpSyntax(results=[LAST], operands=[UNWRITTEN]),
    formats=["(`inalloca`)? $arraySize `x` $elem_type attr-dict `:` functional-type($arraySize, results)"],
)
DIALECT.define("load", syntax=OpSyntax(results=[LAST], operands=[UNWRITTEN]))
DIALECT.define("getelementptr", syntax=OpSyntax(results=[FIRST_OUTPUT]))
DIALECT.define("store", syntax=OpSyntax(operands=[WRITTEN]))
DIALECT.define("atomicrmw", syntax=OpSyntax(results=[SECOND], operands=[WRITTEN]))
