"""IREE's iree_tensor_ext dialect."""

from ..analyses.shapes.facts import TypeMeaning
from ..analyses.shapes.rules.elementwise import forward
from ..definitions.dialect import Dialect
from ..definitions.op_syntax import GIVES_INDEX
from .flow import dispatch_tensors, shapes

DIALECT = Dialect("iree_tensor_ext")

DIALECT.define_type("dispatch.tensor", TypeMeaning(shapes.dispatch_tensor_facts))

DIALECT.define("dispatch.workgroup_count_from_slice", syntax=GIVES_INDEX)
DIALECT.define("dispatch.workload.ordinal", syntax=GIVES_INDEX, shape=forward)
DIALECT.define("dispatch.tensor.load", shape=dispatch_tensors.load, interfaces=[dispatch_tensors.LOAD_CLAUSES])
DIALECT.define(
    "bitcast compute_barrier.start compute_barrier.end", shape=shapes.sized_results, interfaces=[shapes.TIED_TYPES]
)
