"""The gpu dialect."""

from dataclasses import replace

from ..syntax.op_syntax import OpSyntax
from .dialect import FUNCTION, INDEX, TERMINATOR, Dialect

_IDS = """thread_id block_id block_dim grid_dim global_id cluster_id cluster_dim cluster_block_id cluster_dim_blocks
    lane_id subgroup_id subgroup_size num_subgroups"""

DIALECTS = [
    Dialect(
        "gpu",
        {
            _IDS: INDEX,
            "module": OpSyntax(symbol=True, isolated=True),
            "func": replace(FUNCTION, ordered=False),
            "launch": OpSyntax(operands="?", arguments="index", parameters=True),
            "shuffle rotate": OpSyntax(results="t0, i1", operands="?"),
            "return yield": TERMINATOR,
        },
    )
]
