"""The gpu dialect."""

from ..analyses.verification.interfaces import RegionTypes
from ..definitions.assembly_format import RESULT_TYPES
from ..definitions.dialect import Dialect
from ..definitions.memory import OVERWRITES, Storage
from ..definitions.moving import FunctionKind
from ..definitions.op_syntax import CONVENTIONAL, GIVES_INDEX, OPERAND_TYPES, HeaderArguments, OpSyntax
from ..definitions.traits import FUNCTION, ISOLATED_FROM_ABOVE, RETURN_TRAITS, SYMBOL
from ..definitions.type_rules import FIRST, I1, INDEX, UNWRITTEN
from .func import function_body

DIALECT = Dialect("gpu", interfaces=[FunctionKind("gpu.func", "gpu.return")])

DIALECT.define(
    "thread_id block_id block_dim grid_dim global_id lane_id subgroup_id subgroup_size num_subgroups",
    syntax=GIVES_INDEX,
)
DIALECT.define("cluster_id cluster_dim cluster_block_id cluster_dim_blocks", syntax=GIVES_INDEX)
DIALECT.define("module", traits=[SYMBOL, ISOLATED_FROM_ABOVE], syntax=CONVENTIONAL)
DIALECT.define(
    "func",
    traits=[FUNCTION, SYMBOL, ISOLATED_FROM_ABOVE],
    syntax=CONVENTIONAL,
    interfaces=[function_body("gpu.return")],
)
DIALECT.define("launch", syntax=OpSyntax(operands=[UNWRITTEN], arguments=HeaderArguments([INDEX], are_typed=True)))
DIALECT.define("shuffle rotate", syntax=OpSyntax(results=[FIRST, I1], operands=[UNWRITTEN]))
DIALECT.define("return yield", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)

DIALECT.define(
    "warp_execute_on_lane_0",
    formats=[
        f"""`(` $laneid `) [` custom<LensInteger>($warp_size) `]` (`args (` $args `:` type($args) `)`)?
        {RESULT_TYPES} $warpRegion attr-dict"""
    ],
    interfaces=[RegionTypes(("gpu.yield",), yields=lambda op, _: [None] * op.count("results"))],
)
DIALECT.define("alloc", interfaces=[Storage.HEAP])
DIALECT.define("memcpy memset", traits=[OVERWRITES])
