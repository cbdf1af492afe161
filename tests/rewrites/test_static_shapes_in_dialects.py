"""Static dimensions are written into the types of each dialect that has rules."""

import pytest

from marks import value
from mlir_analysis import parse
from mlir_analysis.rewrites.static_shapes import write_static_shapes

CASES = {
    "sizes after a type": (
        "%r = flow.tensor.empty : tensor<?x?xf32>{%four, %n}\n"
        "%s = flow.tensor.reshape %w : tensor<2x2xf32> -> tensor<?xf32>{%four}",
        "%r = flow.tensor.empty : tensor<4x?xf32>{%n}\n%s = flow.tensor.reshape %w : tensor<2x2xf32> -> tensor<4xf32>",
    ),
    "an output and its result": (
        "%e = tensor.empty(%n, %four) : tensor<?x?xf32>\n"
        "%r = linalg.fill ins(%f : f32) outs(%e : tensor<?x?xf32>) -> tensor<?x?xf32>",
        "%e = tensor.empty(%n) : tensor<?x4xf32>\n"
        "%r = linalg.fill ins(%f : f32) outs(%e : tensor<?x4xf32>) -> tensor<?x4xf32>",
    ),
    "tosa": (
        "%r = tosa.abs %w : (tensor<2x2xf32>) -> tensor<*xf32>",
        "%r = tosa.abs %w : (tensor<2x2xf32>) -> tensor<2x2xf32>",
    ),
    "tfl and sdy": (
        '%r = "tfl.relu"(%w) : (tensor<2x2xf32>) -> tensor<?x2xf32>\n%s = sdy.reshard %r <@m, [{}, {}]> : tensor<?x2xf32>',
        '%r = "tfl.relu"(%w) : (tensor<2x2xf32>) -> tensor<2x2xf32>\n%s = sdy.reshard %r <@m, [{}, {}]> : tensor<2x2xf32>',
    ),
}


def function(body):
    return f"""sdy.mesh @m = <["a"=2]>
func.func @f(%w: tensor<2x2xf32>, %n: index, %f: f32) {{
%four = arith.constant 4 : index
{body}
return
}}"""


@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
def test_the_types_are_refined(before, after):
    document = parse(function(before))
    rewrite = write_static_shapes(document.chunks[0], value(document.chunks[0], "%r"))
    for edit in sorted(rewrite.edits, reverse=True):
        document.edit(edit)
    assert "\n".join(document.lines) == function(after)
