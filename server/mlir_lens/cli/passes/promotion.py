"""`--tf-promote-resources-to-args` and `--tf-promote-var-handles-to-args`"""

from collections.abc import Mapping
from dataclasses import replace

from mlir_analysis import parse
from mlir_analysis.definitions.resources import StandardFunction
from mlir_analysis.ir.chunk import Chunk
from mlir_analysis.ir.diagnostic import Diagnostic, Place, Severity
from mlir_analysis.ir.functions import body_of, functions_in, symbol_name
from mlir_analysis.ir.memory import is_resource_value
from mlir_analysis.promotion import carry_out, plan_promotion
from mlir_analysis.promotion.check import targets
from mlir_analysis.promotion.obstacles import Audience, refusal
from mlir_analysis.promotion.plan import PromotionPlan
from mlir_analysis.promotion.var_handles import promote_handles
from mlir_analysis.rewrites.rewrite import Rewrite
from mlir_analysis.syntax.buffer import Span, TextEdit

from . import Outcome


def resources_to_arguments(chunk: Chunk, options: Mapping[str, str]) -> Outcome:
    """Promotes @main, or each function that `functions=` names."""
    names = [name.strip("\"'@") for name in options.get("functions", "main").split(",")]
    functions = targets(chunk, names)
    plans = [plan_promotion(chunk, function) for function in functions]
    found = [each for plan in plans for each in plan.obstacles.diagnostics(Audience.TEST)]
    if "functions" not in options and not found:
        found = [each for plan in plans for each in _other_resources(plan)]
    if found:
        return Outcome(diagnostics=found)
    missing = sorted(set(names) - {symbol_name(each) for each in functions}) if "functions" in options else []
    start = Place(Span((chunk.start, 0), (chunk.start, 0)))
    found = [Diagnostic("promote-function", Severity.WARNING, f"no function is called @{it}", start) for it in missing]
    if len(plans) <= 1:
        rewrite = carry_out(plans[0]) if plans else Rewrite()
        return Outcome(rewrite.edits, found + rewrite.refusals)
    # One promotion may change what the next has to do, so each works on the text that the last one left.
    whole = Span((chunk.start, 0), (chunk.end - 1, len(chunk.lines[chunk.end - 1])))
    text = "\n".join(chunk.lines[chunk.start : chunk.end])
    for number, function in enumerate(functions):
        document = parse(text, split=False)
        rewrite = carry_out(plan_promotion(document.chunks[0], targets(document.chunks[0], names)[number]))
        if rewrite.refusals:
            return Outcome(diagnostics=[replace(rewrite.refusals[0], at=function, notes=())])
        text = document.buffer.preview(rewrite.edits)
    return Outcome([TextEdit(whole, text)], found)


def _other_resources(plan: PromotionPlan) -> list[Diagnostic]:
    """TensorFlow's pass takes @main for the module's only way in."""
    reached = {function for function, _ in plan.invocations}
    others = (each for each in functions_in(plan.function.parent) if each not in reached)
    return [
        refusal("nested", "potential nested resource accesses in function. Pass `functions=` to leave it alone", each)
        for each in others
        if (body := body_of(each)) and any(is_resource_value(argument) for argument in body.arguments)
    ]


def handles_to_arguments(chunk: Chunk, options: Mapping[str, str]) -> Outcome:
    """Turns the handles that each function makes into its arguments."""
    rewrites = [
        promote_handles(chunk, each)
        for each in functions_in(chunk.body)
        if each.form.definition.interface(StandardFunction)
    ]
    if refusals := [refusal for each in rewrites for refusal in each.refusals]:
        return Outcome(diagnostics=refusals)
    return Outcome([edit for each in rewrites for edit in each.edits])
