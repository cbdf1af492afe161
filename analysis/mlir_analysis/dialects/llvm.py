"""The llvm dialect."""

import re

from ..analyses.buffers.literals import constant_of
from ..analyses.buffers.parts import element_bytes
from ..attributes import parse_type
from ..definitions.control_flow import Control, Flow
from ..definitions.dialect import Dialect
from ..definitions.effects import READ, WRITE
from ..definitions.memory import CONDITIONAL_BRANCH, Choice, Effects, Global, Memory, NoAlias, Sized, Storage, View
from ..definitions.moving import FunctionKind, Moving
from ..definitions.op_syntax import CAST, CONVENTIONAL, OPERAND_TYPES, RESULT_TYPE_FIRST, SAME_TYPES, OpSyntax
from ..definitions.traits import FORWARDS_LAST_OPERANDS, FUNCTION_TRAITS, RETURN_TRAITS, TERMINATOR
from ..definitions.type_rules import FIRST, FIRST_OUTPUT, LAST, SECOND, UNWRITTEN, WRITTEN, BooleansLike, ElementOf
from ..ir.nodes import Op
from .func import function_body

_ELEMENT = re.compile(r"%\s*x\s+(\w+)")  # `% x f32`


def _alloca_bytes(op: Op) -> int | None:
    """Only of scalars, since the size of any other type is the target's to decide."""
    written = _ELEMENT.search(op.form.text)
    element = parse_type(written[1] if written else op.form.attribute_text("elem_type"))
    count, width = constant_of(op.operands[0] if op.operands else None), element and element_bytes(element)
    return count * width if count is not None and width else None


DIALECT = Dialect(
    "llvm",
    interfaces=[
        FunctionKind("llvm.func", "llvm.return", most_results=1),
        Moving(need_their_parent=("landingpad", "blocktag")),
    ],
)

DIALECT.define_type("ptr", Memory.BUFFER)
DIALECT.define_attribute("noalias", NoAlias())
DIALECT.define(
    "add sub mul udiv sdiv urem srem and or xor shl lshr ashr fadd fsub fmul fdiv frem fneg freeze", syntax=SAME_TYPES
)
DIALECT.define("inttoptr ptrtoint sext zext trunc fpext fptrunc sitofp uitofp fptosi fptoui", syntax=CAST)
DIALECT.define("bitcast addrspacecast", syntax=CAST, interfaces=[View()])
DIALECT.define("func", traits=FUNCTION_TRAITS, syntax=CONVENTIONAL, interfaces=[function_body("llvm.return")])
DIALECT.define("return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define("call", flow=Flow(Control.CALL, ("callee",)))
DIALECT.define("call_intrinsic", syntax=OpSyntax(operands=[UNWRITTEN], has_quoted_name=True))
DIALECT.define("br", traits=[TERMINATOR, FORWARDS_LAST_OPERANDS], syntax=CONVENTIONAL)
DIALECT.define("cond_br", traits=[TERMINATOR, FORWARDS_LAST_OPERANDS, CONDITIONAL_BRANCH], syntax=CONVENTIONAL)
DIALECT.define("mlir.constant mlir.undef mlir.poison mlir.zero landingpad", syntax=RESULT_TYPE_FIRST)
DIALECT.define("mlir.addressof", syntax=RESULT_TYPE_FIRST, interfaces=[Storage.GLOBAL])
DIALECT.define("fcmp", syntax=OpSyntax(results=[BooleansLike(FIRST)], operands=[FIRST]))
DIALECT.define("icmp", syntax=OpSyntax(results=[BooleansLike(FIRST)], operands=[FIRST]), interfaces=[Effects(every=())])
DIALECT.define("select", syntax=OpSyntax(results=[SECOND], operands=[FIRST, SECOND]), interfaces=[Choice(1)])
DIALECT.define("insertvalue insertelement", syntax=OpSyntax(results=[FIRST], operands=[UNWRITTEN]))
DIALECT.define("extractelement", syntax=OpSyntax(results=[ElementOf(FIRST)], operands=[FIRST, UNWRITTEN]))
DIALECT.define(
    "alloca",
    syntax=OpSyntax(results=[LAST], operands=[UNWRITTEN]),
    formats=["(`inalloca`)? $arraySize `x` $elem_type attr-dict `:` functional-type($arraySize, results)"],
    interfaces=[Storage.STACK, Sized(_alloca_bytes)],
)
DIALECT.define("load", syntax=OpSyntax(results=[LAST], operands=[UNWRITTEN]), interfaces=[Effects(every=READ)])
DIALECT.define("getelementptr", syntax=OpSyntax(results=[FIRST_OUTPUT]), interfaces=[View()])
DIALECT.define("store", syntax=OpSyntax(operands=[WRITTEN]), interfaces=[Effects(addr=WRITE)])
DIALECT.define(
    "atomicrmw", syntax=OpSyntax(results=[SECOND], operands=[WRITTEN]), interfaces=[Effects(ptr=(READ, WRITE))]
)
DIALECT.define("mlir.global", interfaces=[Global("constant")])
DIALECT.define(
    "intr.lifetime.start intr.lifetime.end intr.prefetch intr.dbg.declare intr.dbg.value",
    interfaces=[Effects(every=())],
)
DIALECT.define("cmpxchg", interfaces=[Effects(ptr=(READ, WRITE))])
