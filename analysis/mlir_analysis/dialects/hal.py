"""IREE's hal dialect."""

from ..analyses.shapes.clauses import Clause, Clauses
from ..analyses.shapes.facts import TypeMeaning, hidden_shape_facts
from ..analyses.shapes.rules import elementwise
from ..definitions.dialect import Dialect
from ..definitions.op_syntax import GIVES_INDEX, OPERAND_TYPES, RESULT_TYPE_FIRST, OpSyntax
from ..definitions.traits import RETURN_TRAITS
from ..definitions.type_rules import UNWRITTEN, InClause
from .flow import buffer_views, shapes

DIALECT = Dialect("hal")

DIALECT.define_type("buffer_view", TypeMeaning(hidden_shape_facts))

DIALECT.define("interface.binding.subspan", syntax=RESULT_TYPE_FIRST, shape=shapes.sized_results)
DIALECT.define("return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define(
    "buffer_view.dim", syntax=GIVES_INDEX, shape=buffer_views.dimension, interfaces=[Clauses(index=Clause(skip=1))]
)
DIALECT.define("tensor.import", shape=buffer_views.import_tensor)
DIALECT.define("tensor.export", shape=buffer_views.export_tensor)
DIALECT.define("tensor.alias tensor.transients", shape=shapes.source, interfaces=[shapes.SOURCE_TYPE])
DIALECT.define(
    "tensor.barrier", syntax=OpSyntax(results=[InClause("join")], operands=[UNWRITTEN]), shape=elementwise.alike
)
