"""TensorFlow's types. Before 2021 they were the tf dialect's own."""

from ..analyses.shapes.facts import TypeMeaning, container_facts
from ..definitions.dialect import Dialect
from ..definitions.memory import Memory
from ..definitions.resources import ReplacementOps, Variant

REPLACEMENTS = ReplacementOps(
    read="tf.ReadVariableOp",
    assign="tf.AssignVariableOp",
    cast="tf.Cast",
    cast_attributes=("Truncate = false",),
    identity="tf.Identity",
    no_op="tf.NoOp",
    placement=("device", "_tpu_replicate", "_replication_info", "_xla_compile_device_type", "_xla_outside_compilation"),
)


def define_types(dialect: Dialect) -> None:
    """Defines them under either dialect's name."""
    dialect.define_type("variant", TypeMeaning(container_facts), Variant())
    dialect.define_type("resource resourceref", Memory.RESOURCE, REPLACEMENTS)


DIALECT = Dialect("tf_type")

define_types(DIALECT)
