"""What has to be done for the ops of one form, worked out once for the form."""

from collections.abc import Sequence
from typing import NamedTuple

from ...dialects import flow
from ...dialects.dialect import Control
from ...ir.functions import is_function
from ...ir.nodes import Op
from .expressions import UNKNOWN, Expr, Function, Sum
from .facts import NOTHING, Declared, Fact, conform, declared, is_open
from .ops import rule_for
from .site import Demand, Mismatch, MismatchError, Rule, Site, UnknownError

_COMPOUND = (Sum, Function)


class Remark(NamedTuple):
    """What an op has to say besides its results' facts."""

    mismatch: Mismatch | None = None
    computed: tuple[tuple[Expr, int, Fact], ...] = ()
    """Each dimension that is worked out here from the entry function's arguments, with its result's number and fact."""
    demands: frozenset[Demand] = frozenset()


class Outcome(NamedTuple):
    facts: tuple[Fact, ...]
    is_open: bool
    """Some fact has an unknown in it."""
    remark: Remark | None


class Plan:
    """It holds no symbol, as it lives as long as its form."""

    __slots__ = ("control", "form", "is_idle", "is_loop", "is_plain", "jumps", "operands", "results", "rule", "walks")

    def __init__(self, op: Op) -> None:
        form = self.form = op.form
        self.rule: Rule | None = None if form.fault else rule_for(form.name)
        self.operands = [declared(type) for type in form.operand_types[: len(flow.data_operands(op))]]
        self.results = [declared(result.type) for result in flow.data_results(op)]
        passes = flow.flow_of(op)
        if passes and passes.control is Control.FORWARD:
            first, passes = passes.first_operand, None
            self.rule = self.rule or (lambda site: list(site.facts[first:][: len(site.results)]))
        self.control = passes.control if passes else None
        self.rule = None if passes or form.successors else self.rule
        self.is_loop = self.control in (Control.WHILE, Control.FOR)
        self.jumps = bool(form.successors) or self.control in (Control.SWITCH, Control.MERGE, Control.FEED)
        self.walks = bool(op.regions) and not self.is_loop and not is_function(op)
        """Its regions belong to the frame that it is in."""
        self.is_plain = bool(self.rule) and not op.regions
        is_closed = all(type.is_closed for type in [*self.operands, *self.results])
        self.is_idle = not (passes or op.regions or self.jumps) and (
            not self.rule or (is_closed and not self.misfits())
        )
        """Its types say all there is to say."""

    def misfits(self) -> bool:
        """Whether the types that the op writes are enough to show a mismatch."""
        remark = self.apply([type.fact for type in self.operands]).remark
        return bool(remark and remark.mismatch)

    def apply(self, facts: Sequence[Fact]) -> Outcome:
        assert self.rule
        if NOTHING in facts:  # The use may write a type that the definition does not.
            facts = [type.fact if fact == NOTHING else fact for fact, type in zip(facts, self.operands, strict=True)]
        site, mismatch = Site(self.form, facts, self.results), None
        try:
            found = self.rule(site)
            inferred = found if isinstance(found, list) else [found] * len(self.results)
            inferred += [NOTHING] * (len(self.results) - len(inferred))
            for fact, type in zip(inferred, self.results, strict=False):
                _compare(site, fact, type)
        except MismatchError as error:
            inferred, site.demands, mismatch = [NOTHING] * len(self.results), [], error.mismatch
        except (UnknownError, LookupError, ValueError, ArithmeticError):
            # The last three are an op with too few operands, or with attributes that do not fit them.
            inferred, site.demands = [NOTHING] * len(self.results), []
        results = tuple(map(conform, inferred, self.results))
        computed = [
            (dim, number, result)
            for number, result in enumerate(results)
            for dim in result.shape or ()
            if isinstance(dim, _COMPOUND) and not dim.depth and not any(dim in (fact.shape or ()) for fact in facts)
        ]
        has_remark = mismatch or computed or site.demands
        remark = Remark(mismatch, tuple(computed), frozenset(site.demands)) if has_remark else None
        return Outcome(results, any(map(is_open, results)), remark)


def plan_of(op: Op) -> Plan:
    plan: Plan | None = op.form.cache.get(Plan)
    if plan is None:
        plan = op.form.cache[Plan] = Plan(op)
    return plan


def _compare(site: Site, fact: Fact, type: Declared) -> None:
    written = type.fact.shape
    if fact.shape is None or written is None or not type.is_shaped or fact.shape == written:
        return
    if len(fact.shape) != len(written):
        raise MismatchError("The result has rank {}, but its type has rank {}", len(fact.shape), len(written))
    for axis, (dim, size) in enumerate(zip(fact.shape, written, strict=True)):
        try:
            if size is not UNKNOWN and dim != size:
                site.same((dim, size))
        except MismatchError:
            raise MismatchError(f"Dimension {axis} of the result is {{}}, but its type says {{}}", dim, size) from None
