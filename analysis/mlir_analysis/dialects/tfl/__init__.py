"""TensorFlow Lite."""

from dataclasses import replace

from ...definitions.dialect import Dialect, value
from ...definitions.effects import READ, WRITE
from ...definitions.memory import Family
from ...definitions.op_syntax import SAME_TYPES, OpSyntax
from ...definitions.resources import CLOSED, Maker, Reach, Sharing
from ...definitions.type_rules import UNWRITTEN
from ...promotion.decompositions import ASSIGN_VALUE, READ_VALUE
from ..tf_type import REPLACEMENTS

DIALECT = Dialect(
    "tfl",
    interfaces=[
        CLOSED,
        replace(
            REPLACEMENTS, read="tfl.read_variable", assign="tfl.assign_variable", cast="tfl.cast", cast_attributes=()
        ),
    ],
)

DIALECT.define("add sub mul div", syntax=SAME_TYPES)
DIALECT.define("control_node", syntax=OpSyntax(operands=[UNWRITTEN], control_result="!tfl.control"))
DIALECT.define(
    "var_handle", interfaces=[Maker(Family("TFLite variable", is_variable=True, has_devices=False), Sharing.LITERAL)]
)
DIALECT.define("read_variable", operands=[value("resource_id", READ)], results=["result"], interfaces=[READ_VALUE])
DIALECT.define("assign_variable", operands=[value("resource_id", WRITE), "value"], interfaces=[ASSIGN_VALUE])
DIALECT.define("custom custom_tf", interfaces=[Reach.FOREIGN])
DIALECT.define("call_once", interfaces=[Reach.INITIALIZER])
