"""Torch-MLIR's dialect: PyTorch's ATen ops, Python's numbers and lists, and `torch.operator`, which holds ONNX too."""

import re

from ...analyses.shapes.facts import Fact
from ...analyses.shapes.interfaces import ACCEPTS_REFINED_TYPES, GIVES_LITERAL, READS_ONLY_SHAPE
from ...analyses.shapes.op_facts import OpFacts, require
from ...analyses.shapes.rules import constants, layout
from ...definitions.control_flow import Control, Flow
from ...definitions.dialect import Dialect
from ...definitions.op_syntax import OpSyntax
from ...definitions.traits import RETURN_TRAITS
from ...definitions.type_rules import FIRST, INPUTS, OUTPUTS, Fixed
from ...ide.usual_format import UsualFormat
from ...syntax.form import Form
from ...syntax.stands_for import StandsFor
from . import lists, networks, pointwise, reductions, scalars, symbols, tensors, types

_TYPED = OpSyntax(results=[OUTPUTS], operands=[INPUTS])
"""`%x, %dim : !torch.vtensor, !torch.int -> !torch.int`"""
# `"onnx.Add"` after `torch.operator`
_OPERATOR_NAME = re.compile(r'\s*"([\w.]+)"')


def _operator_name(form: Form) -> str | None:
    """`torch.operator "onnx.Add"(%a, %b)` is `onnx.Add`. An ATen op that the dialect lacks is written likewise."""
    if form.generic:
        name = form.attribute("name")
    else:
        name = (match := _OPERATOR_NAME.match(form.text, form.name_end)) and match[1]
    if not isinstance(name, str):
        return None
    return name if name.startswith(("onnx.", "torch.")) else f"torch.{name}"


def _literal(op: OpFacts) -> Fact:
    require(constants.is_followed(op.result))
    return constants.of_elements(op, "value")


def _constant(type: str) -> OpSyntax:
    return OpSyntax(results=[Fixed(f"!torch.{type}")])


DIALECT = Dialect(
    "torch", interfaces=[UsualFormat("operands `:` type(operands) `->` type(results)", prefix="torch.aten.")]
)

DIALECT.define_type("vtensor", types.TENSOR)
DIALECT.define_type("int", types.INTEGER)
DIALECT.define_type("bool", types.TRUTH)
DIALECT.define_type("float number", types.NUMBER)
DIALECT.define_type("list", types.LIST)
DIALECT.define_type("tuple", types.TUPLE)

_VALUE = [layout.VALUE_FIRST]
DIALECT.define("constant.int", syntax=_constant("int"), shape=layout.constant, interfaces=_VALUE)
DIALECT.define("constant.bool", syntax=_constant("bool"), shape=layout.constant, interfaces=_VALUE)
DIALECT.define(
    "constant.float", syntax=_constant("float"), traits=[GIVES_LITERAL], shape=scalars.real, interfaces=_VALUE
)
DIALECT.define("constant.str", syntax=_constant("str"), traits=[GIVES_LITERAL], shape=scalars.string, interfaces=_VALUE)
DIALECT.define("constant.none", syntax=_constant("none"))
DIALECT.define("constant.device", syntax=_constant("Device"))
DIALECT.define("vtensor.literal", shape=_literal, interfaces=[*_VALUE, constants.reading_blob("value")])
DIALECT.define("operator", traits=[ACCEPTS_REFINED_TYPES], interfaces=[StandsFor(_operator_name)])
DIALECT.define("prim.If", flow=Flow(Control.BRANCH, first_operand=None))
DIALECT.define("prim.If.yield operator_terminator", traits=RETURN_TRAITS)
DIALECT.define("symbolic_int", traits=[GIVES_LITERAL], shape=symbols.symbolic_int, interfaces=[symbols.NAME_FIRST])
DIALECT.define(
    "bind_symbolic_shape",
    syntax=OpSyntax(operands=[FIRST, Fixed("!torch.int")]),
    traits=[ACCEPTS_REFINED_TYPES, READS_ONLY_SHAPE],
    shape=symbols.bind,
    interfaces=[symbols.MAP_CLAUSE, symbols.BINDS_ARGUMENT, symbols.STATES_SHAPE],
)
DIALECT.define("aten._assert_scalar runtime.assert", shape=scalars.assertion)
DIALECT.define("aten.* prims.*", traits=[ACCEPTS_REFINED_TYPES])

for _module in scalars, lists, pointwise, tensors, reductions, networks:
    for _names, _rule in _module.RULES.items():
        DIALECT.define(_names, syntax=_TYPED, traits=[ACCEPTS_REFINED_TYPES], shape=_rule)
for _names, _rule in scalars.GIVING_FLOATS.items():
    DIALECT.define(_names, syntax=_TYPED, traits=[GIVES_LITERAL], shape=_rule)
for _names, _rule in tensors.READING_SHAPES.items():
    DIALECT.define(_names, syntax=_TYPED, traits=[ACCEPTS_REFINED_TYPES, READS_ONLY_SHAPE], shape=_rule)
for _names, _rule in lists.MAKING_LISTS.items():
    DIALECT.define(
        _names,
        syntax=_TYPED,
        traits=[ACCEPTS_REFINED_TYPES],
        shape=lists.if_unchanged(_rule),
        interfaces=[lists.UNCHANGED],
    )
