"""TensorFlow's types. Before 2021 they were the tf dialect's own."""

from ..analyses.shapes.facts import TypeMeaning, container_facts
from ..definitions.dialect import Dialect

DIALECT = Dialect("tf_type")

DIALECT.define_type("variant", TypeMeaning(container_facts))
