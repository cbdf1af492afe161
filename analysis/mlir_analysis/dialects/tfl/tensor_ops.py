"""TFLite's ops on tensors, each with its shape rule."""

from ...analyses.shapes.interfaces import READS_ONLY_SHAPE
from ...analyses.shapes.op_facts import Rule
from ...analyses.shapes.rules import layout
from ...analyses.shapes.rules.elementwise import broadcasting, like
from ...definitions.dialect import Dialect
from ...definitions.op_syntax import SAME_TYPES
from ..tf import DIALECT as TENSORFLOW
from . import shapes

_LIKE_FIRST = """bucketize ceil complex_abs cos cumsum densify dequantize dynamic_update_slice elu exp fake_quant floor
    gelu hard_swish imag l2_normalization leaky_relu local_response_normalization log log_softmax logistic
    matrix_set_diag quantize real relu relu6 relu_0_to_1 relu_n1_to_1 reverse_sequence round rsqrt sin softmax sqrt
    tanh"""
# Each of these has the operands and attributes of TensorFlow's op, whose name follows a `=` unless it is the same.
_FROM_TENSORFLOW = """abs add_n arg_max arg_min batch_matmul=BatchMatMulV2 batch_to_space_nd=BatchToSpaceND bitcast
    broadcast_args broadcast_to cast conv_3d_transpose=Empty depth_to_space equal expand_dims fill floor_div floor_mod
    gather_nd greater greater_equal less less_equal logical_and logical_not logical_or matrix_diag maximum mean minimum
    mirror_pad multinomial neg not_equal one_hot pack pad padv2=PadV2 pow random_standard_normal random_uniform range
    reduce_all=All reduce_any=Any reduce_max=Max reduce_min=Min reduce_prod=Prod reshape resize_bilinear
    resize_nearest_neighbor reverse_v2 rfft2d=RFFT2D scatter_nd segment_sum select select_v2 sign slice
    space_to_batch_nd=SpaceToBatchND space_to_depth sparse_to_dense split split_v square squeeze sum tile
    topk_v2=TopKV2 transpose transpose_conv=Empty unique unpack unsorted_segment_max unsorted_segment_min
    unsorted_segment_prod unsorted_segment_sum where"""


def _tensorflow_rule(name: str) -> Rule:
    """`floor_div` is `FloorDiv`."""
    rule = TENSORFLOW.ops[name if name[0].isupper() else name.title().replace("_", "")].shape
    assert rule
    return rule


def define_tensor_ops(dialect: Dialect) -> None:
    """Defines them all."""
    for entry in _FROM_TENSORFLOW.split():
        name, _, original = entry.partition("=")
        dialect.define(name, shape=_tensorflow_rule(original or name))
    for name in "shape", "rank", "zeros_like":
        dialect.define(name, traits=[READS_ONLY_SHAPE], shape=_tensorflow_rule(name))
    for name in "add", "sub", "mul", "div":
        dialect.define(name, syntax=SAME_TYPES, shape=shapes.activated(_tensorflow_rule(name)))
    dialect.define(_LIKE_FIRST, shape=like())
    dialect.define("atan2 bitwise_xor prelu right_shift squared_difference", shape=broadcasting())
    dialect.define("pseudo_const", shape=layout.constant)
    dialect.define("concatenation", shape=shapes.activated(shapes.concatenation))
    dialect.define("gather", shape=shapes.gather)
    dialect.define("embedding_lookup", shape=shapes.embedding_lookup)
    dialect.define("strided_slice", shape=shapes.strided_slice)
    dialect.define("fully_connected", shape=shapes.fully_connected)
    dialect.define("conv_2d", shape=shapes.convolution)
    dialect.define("depthwise_conv_2d", shape=shapes.depthwise_convolution)
    dialect.define("conv_3d", shape=shapes.convolution_3d)
    dialect.define("average_pool_2d max_pool_2d", shape=shapes.pool)
    dialect.define("lstm unidirectional_sequence_lstm", shape=shapes.recurrent(8))
    dialect.define("unidirectional_sequence_rnn", shape=shapes.recurrent(2))
    dialect.define("dilate", shape=shapes.dilate)
