"""The scf dialect: structured control flow."""

from ..analyses.verification.interfaces import RegionTypes, Verifier
from ..analyses.verification.view import OpView, contrast, own_results
from ..definitions.assembly_format import RESULT_TYPES, loop_values
from ..definitions.control_flow import Control, Flow
from ..definitions.dialect import Dialect
from ..definitions.moving import Moving
from ..definitions.op_syntax import OPERAND_TYPES, HeaderArguments, OpSyntax
from ..definitions.resources import CLOSED
from ..definitions.traits import RETURN_TRAITS, SSACFG_REGIONS, TERMINATOR
from ..definitions.type_rules import FIRST, I1, INDEX, INPUTS, OUTPUTS, RESULTS, UNWRITTEN, Either, Repeated, TypeRule
from ..syntax.parts.parts import counted
from ..syntax.type_clause import Types


def _binding(*arguments: TypeRule) -> OpSyntax:
    """`op ... -> (results) {...}`, with a header that binds arguments of these types."""
    return OpSyntax(results=[OUTPUTS], operands=[UNWRITTEN], arguments=HeaderArguments(arguments))


def has_else_for_results(op: OpView) -> str | None:
    """A check for any op of a `then` and an `else` region."""
    is_lacking = op.count("*results") and len(op.form.region_ends) == 1
    return "has results, so it needs an `else` region" if is_lacking else None


def _carries(operands: str) -> Verifier:
    def check(op: OpView) -> str | None:
        why = contrast(op.texts(operands), op.texts("*results"), "value")
        return f"starts with {why[0]}, but its results call for {why[1]}" if why else None

    return Verifier(check)


def _bounds_each_variable(op: OpView) -> str | None:
    counts = {op.count(name) for name in ("lowerBound", "upperBound", "step")}
    if not op.form.generic:
        counts.add(len(op.form.parameters))
    return None if len(counts) == 1 else "needs a lower bound, an upper bound and a step for each induction variable"


def _bounds_each_thread(op: OpView) -> str | None:
    count = len(op.index_list("staticUpperBound"))
    variables = count if op.form.generic else len(op.form.parameters) - op.count("outputs")
    return None if count == variables else f"has {counted(count, 'bound')} for {counted(variables, 'variable')}"


def _loop_arguments(op: OpView, region: int) -> Types:
    return op.texts("lowerBound") + op.texts("*results")


def _while_arguments(op: OpView, region: int) -> Types:
    return op.texts("*results" if region else "inits")


def _while_yields(op: OpView, region: int) -> Types:
    return op.texts("inits") if region else ["i1", *op.texts("*results")]


def _bounds(name: str) -> str:
    return f'custom<DynamicIndexList>($dynamic{name}, $static{name}, "Paren")'


_VARIABLES = 'custom<LensBrackets>("(")'
_SHARED = f"{loop_values('shared_outs', 'outputs')} $region attr-dict"
_YIELDS_RESULTS = RegionTypes(("scf.yield",), yields=own_results)

DIALECT = Dialect("scf", interfaces=[CLOSED, Moving(nests_freely=True)])

DIALECT.define("yield reduce.return", traits=RETURN_TRAITS, syntax=OPERAND_TYPES)
DIALECT.define(
    "reduce",
    traits=[TERMINATOR],
    syntax=OPERAND_TYPES,
    formats=["(`(` operands `:` type(operands) `)`)? regions attr-dict", "`(` operands `) :` type(operands) regions"],
)
DIALECT.define("condition", traits=RETURN_TRAITS, syntax=OpSyntax(operands=[I1, INPUTS]))
DIALECT.define(
    "if",
    traits=[SSACFG_REGIONS],
    syntax=_binding(),
    formats=[f"$condition {RESULT_TYPES} $thenRegion (`else` $elseRegion)? attr-dict"],
    flow=Flow(Control.BRANCH, first_operand=None),
    interfaces=[Verifier(has_else_for_results), _YIELDS_RESULTS],
)
DIALECT.define(
    "index_switch",
    traits=[SSACFG_REGIONS],
    syntax=_binding(),
    flow=Flow(Control.BRANCH, first_operand=None),
    interfaces=[_YIELDS_RESULTS],
)
DIALECT.define(
    "execute_region",
    traits=[SSACFG_REGIONS],
    syntax=_binding(),
    formats=[f"{RESULT_TYPES} (`no_inline` $no_inline)? $region attr-dict"],
    flow=Flow(Control.INLINE),
    interfaces=[_YIELDS_RESULTS],
)
DIALECT.define(
    "for",
    traits=[SSACFG_REGIONS],
    syntax=_binding(Either(FIRST, INDEX), RESULTS),
    formats=[
        f"""(`unsigned` $unsignedCmp)? custom<LensArgument>() `=` $lowerBound `to` $upperBound `step` $step
        {loop_values("iter_args", "initArgs")}
        (`:` type($lowerBound)):(custom<LensImplied>(type($lowerBound), "index"))? $region attr-dict"""
    ],
    flow=Flow(Control.FOR),
    interfaces=[_carries("initArgs"), RegionTypes(("scf.yield",), yields=own_results, arguments=_loop_arguments)],
)
DIALECT.define(
    "while",
    traits=[SSACFG_REGIONS],
    syntax=OpSyntax(arguments=HeaderArguments([INPUTS])),
    formats=[
        """custom<LensAssignments>($inits) `:` functional-type($inits, results)
        $before `do` $after attr-dict-with-keyword"""
    ],
    flow=Flow(Control.WHILE),
    interfaces=[RegionTypes(("scf.condition", "scf.yield"), yields=_while_yields, arguments=_while_arguments)],
)
DIALECT.define(
    "forall",
    traits=[SSACFG_REGIONS],
    syntax=_binding(Repeated(INDEX), RESULTS),
    formats=[
        f"{_VARIABLES} `in` {_bounds('UpperBound')} {_SHARED} custom<LensDefaults>($staticLowerBound, $staticStep)",
        f"{_VARIABLES} `=` {_bounds('LowerBound')} `to` {_bounds('UpperBound')} `step` {_bounds('Step')} {_SHARED}",
    ],
    interfaces=[Verifier(_bounds_each_thread, *_carries("outputs").checks)],
)
DIALECT.define("forall.in_parallel", formats=["$region attr-dict"])
DIALECT.define(
    "parallel",
    traits=[SSACFG_REGIONS],
    syntax=_binding(INDEX),
    formats=[
        f"""{_VARIABLES} `= (` $lowerBound `) to (` $upperBound `) step (` $step `)` (`init (` $initVals `)`)?
        {RESULT_TYPES} custom<LensImplied>(type($initVals), ref(type(results))) $region attr-dict"""
    ],
    interfaces=[Verifier(_bounds_each_variable)],
)
