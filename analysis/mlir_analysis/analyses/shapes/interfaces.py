"""What a dialect can tell the shape analysis, besides each op's rule. `facts.TypeMeaning` is the one for types."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

from ...attributes import Attribute
from ...definitions.declarations import Trait
from ...ir.nodes import Op
from ...ir.resources import Resources
from .expressions import Dim
from .facts import Fact, Shape
from .op_facts import OpFacts

READS_ONLY_SHAPE = Trait("ReadsOnlyShape")
"""The op may be folded without its operand ever being computed."""
GIVES_LITERAL = Trait("GivesLiteral")
"""Its rule gives a `Fact.literal`, and so runs even where the op's types say all else."""
CONDITION_IS_ELEMENT = Trait("ConditionIsElement")
"""A branch that tests the only element of a tensor of any rank, and not whether that tensor is empty."""
ACCEPTS_REFINED_TYPES = Trait("AcceptsRefinedTypes")
"""Its verifier asks only that shapes be compatible, so a `?` in any of its types may become the size that it is."""
NEEDS_EXACT_TYPES = Trait("NeedsExactTypes")
"""An exception in a dialect whose `*` has `ACCEPTS_REFINED_TYPES`, which otherwise holds for all its ops."""
TAKES_OPEN_SIZES = Trait("TakesOpenSizes")
"""Its custom form has an operand for each `?`, after the type or else in parentheses. One goes when its `?` does."""
RESULTS_ARE_OUTPUTS = Trait("ResultsAreOutputs")
"""An op with `ACCEPTS_REFINED_TYPES`, but whose results have the types of its last operands."""


@dataclass(frozen=True)
class PassesShapes:
    """The interface of an op whose body does not simply get its operands, as a `Flow` would have it.

    Like a rule, each function may give up by `UnknownError`. Unlike one, it may look up a symbol that the op names.
    """

    arguments: Callable[[Op, OpFacts], Sequence[Fact]]
    """The facts of the arguments of its first region, or of its callee."""
    results: Callable[[Op, OpFacts, Sequence[Fact]], Sequence[Fact]] | None = None
    """Its results' facts, from those that its region yields. Without this, its rule gives them."""
    callee: Callable[[Op], Op | None] | None = None
    """The function that it launches, whose name it must write."""


@dataclass(frozen=True)
class StatesShape:
    """The interface of an op that writes out its first operand's shape. That is shown where no rule gives one."""

    shape: Callable[[OpFacts, Callable[[str, Dim], Dim]], Shape]
    """Its second argument gives the size that the model calls by a name, given the symbol of the value that has it."""


class NamesArgument:
    """The interface of an argument's attribute whose string is the model's name for the argument."""


@dataclass(frozen=True)
class NamesArguments:
    """The interface of a function's attribute that lists the model's names for all its arguments."""

    names: Callable[[Attribute], Sequence[str]]


@dataclass(frozen=True)
class LabelsDimensions:
    """The interface of an argument's attribute that labels axes. Those with one label are equal. A string is shown."""

    labels: Callable[[Attribute], Mapping[int, int | str]]


@dataclass(frozen=True)
class ReadsContext:
    """The interface of an op whose rule needs more than its form and its operands' facts, and gets it as `op.context`.

    `look` may read the file's resources, whether an operand is an argument, and which ops use the results. It is asked
    again when any of those changes.
    """

    look: Callable[[Op, Resources], Hashable]
