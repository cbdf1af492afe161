"""One op at a time. `%x` is `[a, b, 8]`, `%m` is `[a, b]`, `%img` is `[a, b, c, 4]`, and `%s` holds the shape of `%x`."""

import re

import pytest

from marks import chunk_of, value
from mlir_analysis.analyses.shapes import Shapes

TYPES = {
    "%x": "tensor<?x?x8xf32>",
    "%m": "tensor<?x?xf32>",
    "%img": "tensor<?x?x?x4xf32>",
    "%ids": "tensor<?x1xi32>",
    "%w": "tensor<8x5xf32>",
    "%k": "tensor<3x3x4x6xf32>",
    "%f": "tensor<f32>",
    "%any": "tensor<*xf32>",
    "%buffer": "memref<?x?xf32>",
}
LABELS = {"%x": "0:a,1:b", "%m": "0:a,1:b", "%img": "0:a,1:b,2:c", "%ids": "0:n", "%buffer": "0:a,1:b"}
HEADER = ", ".join(f'{name}: {type} {{onnx.dim_params = "{LABELS.get(name, "")}"}}' for name, type in TYPES.items())


def solve(*lines):
    """The last op's first result. A generic op's types are filled in, and `$[1, 2]` stands for a constant."""
    types = TYPES | {"%s": "tensor<3xi32>", "%c0": "index", "%a": "index"}
    body = [
        '%s = "tf.Shape"(%x) : (tensor<?x?x8xf32>) -> tensor<3xi32>',
        "%c0 = arith.constant 0 : index",
        "%a = tensor.dim %m, %c0 : tensor<?x?xf32>",
    ]

    def constant(match):
        literal, shape = eval(match[1]), ""
        while isinstance(literal, list):
            shape, literal = f"{shape}{len(literal)}x", literal[0]
        types[name := f"%k{len(body)}"] = f"tensor<{shape}i32>"
        body.append(f"{name} = arith.constant dense<{match[1]}> : {types[name]}")
        return name

    for number, line in enumerate(lines):
        line = re.sub(r"\$(\[\[.*?\]\]|\[.*?\]|-?\d+)", constant, line)
        if line[0] == '"':
            op, _, element = line.partition(" -> ")
            types[f"%{number}"] = f"tensor<*x{element or 'f32'}>"
            line = (
                f"{op} : ({', '.join(types[name] for name in re.findall(r'%[a-z0-9]+', op))}) -> {types[f'%{number}']}"
            )
        body.append(f"%{number} = {line}")
    chunk = chunk_of("\n".join([f"func.func @f({HEADER}) {{", *body, "return", "}"]))
    assert not chunk.errors()
    shapes, result = chunk.solved(Shapes), value(chunk, f"%{len(lines) - 1}")
    warnings = [each.message for each in shapes.diagnostics(9)[0] if each.code == "shape-mismatch"]
    contents = shapes.contents_text(result)
    return warnings[0] if warnings else f"= {contents}" if contents else shapes.shape_text(result)


GATHER = "dimension_numbers = #stablehlo.gather<offset_dims = [1, 2], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>"
CASES = {
    '"tf.AddV2"(%x, %f)': "[a, b, 8]",
    '"tf.AddV2"(%x, %m)': "[a, broadcast(a, b), 8]",
    '"tf.AddV2"(%x, %any)': None,
    '"tf.AddV2"(%x, %w)': "Dimensions 8 and 5 cannot be broadcast together (%x is [a, b, 8], %w is [8, 5])",
    '"tf.Mul"(%s, $2) -> i32': "= [2 * a, 2 * b, 16]",
    '"tf.Greater"(%s, $3) -> i1; "tf.SelectV2"(%0, $3, %s) -> i32': "= [min(a, 3), min(b, 3), 3]",
    '"tf.Mul"($2000000000, $2) -> i32': "[]",
    '"tf.Prod"(%s, $0) -> i32': "= 8 * a * b",
    '"tf.GatherV2"(%s, $[2, 0], $0) -> i32': "= [8, a]",
    '"tf.StridedSlice"(%s, $[-1], $[0], $[-1]) {end_mask = 1} -> i32': "= [8, b, a]",
    '"tf.Pack"(%s, $[1, 2, 3]) {axis = 1} -> i32': "= [a, 1, b, 2, 8, 3]",
    '"tf.Reshape"(%x, $[-1, 4])': "[2 * a * b, 4]",
    '"tf.Reshape"(%w, $[-1, 3])': "40 elements cannot be reshaped into a multiple of 3 (%w is [8, 5], %k3 is [2])",
    '"tf.Reshape"(%w, $[6, 7])': "40 elements cannot be reshaped into 42 (%w is [8, 5], %k3 is [2])",
    '"tf.BroadcastGradientArgs"($[3, 1], $[2, 3, 4]) -> i32': "= [0, 2]",
    '"tf.Reshape"(%any, %s)': "[a, b, 8]",
    '"tf.MatMul"(%m, %any) {transpose_a = true}': "[b, ?]",
    '"tf.MatMul"(%w, %w)': "The contracted dimensions differ: 5 and 8 (%w is [8, 5])",
    '"tf.BatchMatMulV2"(%x, %x) {adj_y = true}': "[a, b, b]",
    '"tf.Einsum"(%x, %w) {equation = "...c,cd->d..."}': "[5, a, b]",
    '"tf.Sum"(%x, $[-2]) {keep_dims = true}': "[a, 1, 8]",
    '"tf.StridedSlice"(%x, $[0, 0, 1, 2], $[0, 0, 0, 3], $[1, 1, 2, 1]) {ellipsis_mask = 1, new_axis_mask = 2, end_mask = 4, shrink_axis_mask = 8}': "[a, 1, max(b, 1) // 2]",
    '"tf.Slice"(%x, $[0, 1, 2], $[-1, -1, 3])': "[a, b - 1, 3]",
    '"tf.SplitV"(%x, $[-1, 3], $1)': "[a, b - 3, 8]",
    '"tf.Tile"(%m, $[2, 1])': "[2 * a, b]",
    '"tf.Pad"(%m, $[[1, 2], [0, 0]])': "[a + 3, b]",
    '"tf.Size"(%m) -> i32; "tf.Range"($0, %0, $2) -> i32': "[(a * b + 1) // 2]",
    '"tf.OneHot"(%ids, $7, %f, %f) {axis = 1}': "[n, 7, 1]",
    '"tf.GatherNd"(%x, %ids)': "[n, b, 8]",
    '"tf.Squeeze"(%ids) -> i32': None,
    '"tf.Conv2D"(%img, %k) {padding = "SAME", strides = [1, 2, 1, 1]}': "[a, (b + 1) // 2, c, 6]",
    '"tf.DepthwiseConv2dNative"(%img, %k) {padding = "VALID", strides = [1, 1, 1, 1], dilations = [1, 2, 1, 1]}': "[a, b - 4, c - 2, 24]",
    '"tf.MaxPool"(%img) {data_format = "NCHW", padding = "VALID", ksize = [1, 1, 2, 2], strides = [1, 1, 2, 2]}': "[a, b, c // 2, 2]",
    '"tf.SpaceToBatchND"(%x, $[2], $[[1, 1]])': "[2 * a, b // 2 + 1, 8]",
    '"tf.TensorListFromTensor"(%x, $-1) -> !tf_type.variant; "tf.TensorListGetItem"(%0, $0, $-1)': "[b, 8]",
    '"stablehlo.transpose"(%x) {permutation = array<i64: 2, 0, 1>}': "[8, a, b]",
    '"mhlo.dynamic_broadcast_in_dim"(%f, %s) {broadcast_dimensions = dense<> : tensor<0xi64>}': "[a, b, 8]",
    '"stablehlo.real_dynamic_slice"(%x, $[0, 1, 0], %s, $[1, 2, 3])': "[a, b // 2, 3]",
    f'"stablehlo.gather"(%x, %ids) {{{GATHER}, slice_sizes = array<i64: 1, 2, 8>}}': "[n, 2, 8]",
    '"stablehlo.dynamic_pad"(%m, %f, $[1, 0], $[0, -1], $[1, 0])': "[max(2 * a, a + 1), b - 1]",
    '"stablehlo.bitcast_convert"(%m) -> i8': "[a, b, 4]",
    '"chlo.broadcast_add"(%x, %m) {broadcast_dimensions = array<i64: 0, 1>}': "[a, b, 8]",
    "stablehlo.slice %s [0:3:2] : (tensor<3xi32>) -> tensor<2xi32>": "= [a, 8]",
    "stablehlo.dot_general %x, %x, batching_dims = [0] x [0], contracting_dims = [2] x [2] : (tensor<?x?x8xf32>, tensor<?x?x8xf32>) -> tensor<?x?x?xf32>": "[a, b, b]",
    "stablehlo.reduce(%x init: %f) applies stablehlo.add across dimensions = [0] : (tensor<?x?x8xf32>, tensor<f32>) -> tensor<?x8xf32>": "[b, 8]",
    "stablehlo.convolution(%img, %k) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, f, 0, 1], window = {stride = [2, 1], pad = [[1, 1], [0, 0]]} : (tensor<?x?x?x4xf32>, tensor<3x3x4x6xf32>) -> tensor<?x6x?x?xf32>": "[a, 6, (b + 1) // 2, max(c - 2, 0)]",
    "stablehlo.fft %x, type = RFFT, length = [8] : (tensor<?x?x8xf32>) -> tensor<?x?x?xcomplex<f32>>": "[a, b, 5]",
    "stablehlo.tuple %x, %m : tuple<tensor<?x?x8xf32>, tensor<?x?xf32>>; stablehlo.get_tuple_element %0[1] : (tuple<tensor<?x?x8xf32>, tensor<?x?xf32>>) -> tensor<?x?xf32>": "[a, b]",
    "stablehlo.transpose %w, dims = [1, 0] : (tensor<8x5xf32>) -> tensor<8x5xf32>": "Dimension 0 of the result is 5, but its type says 8 (%w is [8, 5])",
    "shape.shape_of %m : tensor<?x?xf32> -> !shape.shape; shape.num_elements %0 : !shape.shape -> !shape.size": "= a * b",
    "affine.apply affine_map<(d0)[s0] -> (d0 ceildiv 4 + s0)>(%a)[%c0]": "= (a + 3) // 4",
    "arith.constant true; arith.extsi %0 : i1 to i32": None,
    "tensor.empty(%a) : tensor<3x?xf32>": "[3, a]",
    "tensor.extract_slice %x[0, 0, 0] [1, %a, 4] [1, 1, 1] : tensor<?x?x8xf32> to tensor<?x4xf32>": "[a, 4]",
    "tensor.collapse_shape %x [[0], [1, 2]] : tensor<?x?x8xf32> into tensor<?x?xf32>": "[a, 8 * b]",
    "tensor.expand_shape %m [[0, 1], [2]] : tensor<?x?xf32> into tensor<2x?x?xf32>": "[2, a // 2, b]",
    "tensor.pad %m low[1, %a] high[0, 2] {} : tensor<?x?xf32> to tensor<?x?xf32>": "[a + 1, a + b + 2]",
    "memref.subview %buffer[0, 0] [%a, 2] [1, 1] : memref<?x?xf32> to memref<?x2xf32, strided<[?, 1]>>": "[a, 2]",
    "memref.transpose %buffer (i, j) -> (j, i) : memref<?x?xf32> to memref<?x?xf32, strided<[1, ?]>>": "[b, a]",
    "linalg.exp ins(%m : tensor<?x?xf32>) outs(%m : tensor<?x?xf32>) -> tensor<?x?xf32>": "[a, b]",
    "linalg.matmul ins(%w, %w : tensor<8x5xf32>, tensor<8x5xf32>) outs(%m : tensor<?x?xf32>) -> tensor<?x?xf32>": "Dimensions along one loop differ: 5 and 8 (%w is [8, 5], %m is [a, b])",
}


@pytest.mark.parametrize(("ops", "expected"), CASES.items(), ids=[re.search(r"[\w.]+", ops)[0] for ops in CASES])
def test_rule(ops, expected):
    assert solve(*ops.split("; ")) == expected


@pytest.mark.parametrize(
    "op",
    [
        '"tf.Transpose"(%x, $[0, 9, 1])',
        '"tf.Conv2D"(%img, %k) {padding = "SAME", strides = [1]}',
        '"tf.ConcatV2"(%x)',
        '"tf.Einsum"(%x) {equation = "abc->z"}',
        '"stablehlo.slice"(%x) {start_indices = "none"}',
        '"stablehlo.gather"(%x, %ids) {offset_dims = [99999999999], slice_sizes = [1]}',
    ],
)
def test_a_malformed_op_gives_nothing(op):
    assert solve(op) is None
