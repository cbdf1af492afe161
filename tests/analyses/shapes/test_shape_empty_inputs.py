"""With an empty batch, `tf.Reshape` gives a -1 another size than the hints show."""

import pytest

from marks import chunk_of, value
from mlir_analysis.analyses.shapes import Shapes
from mlir_analysis.analyses.shapes.records import shape_fields
from mlir_analysis.analyses.shapes.what_if import what_if

TEXT = """
    func.func @f(%x: tensor<?x?x8xf32>) {
      %rows = "tf.Const"() {value = dense<[-1, 8]> : tensor<2xi32>} : () -> tensor<2xi32>
      %flat = "tf.Reshape"(%x, %rows) : (tensor<?x?x8xf32>, tensor<2xi32>) -> tensor<?x8xf32>
      %b = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x?x8xf32>) -> tensor<i32>
      %first = stablehlo.reshape %b : (tensor<i32>) -> tensor<1xi32>
      %sizes = stablehlo.concatenate %first, %rows, dim = 0 : (tensor<1xi32>, tensor<2xi32>) -> tensor<3xi32>
      %back = "tf.Reshape"(%flat, %sizes) : (tensor<?x8xf32>, tensor<3xi32>) -> tensor<?x?x8xf32>
      %later = "tf.Neg"(%back) : (tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
      return
    }"""


def test_the_hint_stays_short():
    chunk = chunk_of(TEXT)
    assert chunk.solved(Shapes).shape_text(value(chunk, "%later")) == "[x[0], x[1], 8]"


@pytest.mark.parametrize(
    ("b", "t", "expected"), [(2, 5, [2, 5, 8]), (0, 5, [0, 1, 8]), (2, 0, [2, 0, 8]), (0, 0, [0, 1, 8])]
)
def test_facts_and_bound_sizes_are_tensorflows(b, t, expected):
    chunk = chunk_of(TEXT)
    shape = shape_fields(value(chunk, "%later"), chunk)["shape"]
    texts = [str(dim).replace("@f:%x.shape[0]", str(b)).replace("@f:%x.shape[1]", str(t)) for dim in shape]
    assert [eval(text) for text in texts] == expected
    sizes = {size.value.name: size.shape for size in what_if([chunk], {"x": (b, t, 8)})[0]}
    assert sizes["%later"] == "x".join([*map(str, expected), "f32"])
