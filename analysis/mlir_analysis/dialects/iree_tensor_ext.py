"""IREE's iree_tensor_ext dialect."""

from ..definitions.dialect import Dialect
from ..definitions.op_syntax import GIVES_INDEX

DIALECT = Dialect("iree_tensor_ext")

DIALECT.define("dispatch.workload.ordinal dispatch.workgroup_count_from_slice", syntax=GIVES_INDEX)
