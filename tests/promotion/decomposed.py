"""One function for each op that promotion turns into pure ops, and the inputs to run it on."""

import random
from typing import NamedTuple

MATRIX = "4x2xf32"


class Case(NamedTuple):
    op: str
    variables: int
    operands: list
    """A type and the elements, in row-major order, for each operand after the handles."""
    attributes: str = ""
    result: str = ""

    def __str__(self):
        return " ".join([self.op, *(type for type, _ in self.operands[:1]), self.attributes]).strip()

    @property
    def initial(self):
        return [numbers(8, seed) for seed in range(self.variables)]

    def text(self, subtype=f"<tensor<{MATRIX}>>"):
        types = [f"tensor<!tf_type.resource{subtype}>"] * self.variables + [f"tensor<{it}>" for it, _ in self.operands]
        names = [f"%a{number}" for number in range(len(types))]
        header, result = ", ".join(map("{}: {}".format, names, types)), self.result and f"tensor<{self.result}>"
        op = f'"tf.{self.op}"({", ".join(names)}) {{{self.attributes}}} : ({", ".join(types)}) -> ({result})'
        body = f"%r = {op}\n  return %r : {result}" if result else f"{op}\n  return"
        return f"func.func @main({header}) -> ({result}) {{\n  {body}\n}}\n"


def numbers(count, seed):
    choices = random.Random(seed)
    return [choices.randrange(4, 32) / 16 for _ in range(count)]


def scalars(*values):
    return [("f32", [value]) for value in values]


GRADIENT = MATRIX, numbers(8, 9)
NESTEROV = ["use_nesterov = false", "use_nesterov = true"]
MASKS = "begin_mask = 1 : i64, ellipsis_mask = 0 : i64, end_mask = 0 : i64, new_axis_mask = 0 : i64, shrink_axis_mask = 0 : i64"
SCATTERS = [
    [("3xi32", [2, 0, 2]), ("3x2xf32", numbers(6, 5))],
    [("2x2xi64", [3, 0, 3, 1]), ("2x2x2xf32", numbers(8, 6))],
    [("i32", [1]), ("2xf32", numbers(2, 7))],
    [("2xi32", [1, 1]), ("f32", [1.25])],
]
CASES = [
    Case("AssignAddVariableOp", 1, [GRADIENT]),
    Case("AssignSubVariableOp", 1, [GRADIENT]),
    Case("VariableShape", 1, [], result="2xi32"),
    Case("ResourceGather", 1, [("3xi32", [3, 0, 3])], result="3x2xf32"),
    Case("ResourceGather", 1, [("4x1xi32", [1, 0, 0, 1])], "batch_dims = 1 : i64", "4x1xf32"),
    Case("ResourceGatherNd", 1, [("2x2xi32", [3, 0, 1, 1])], result="2xf32"),
    Case(
        "ResourceStridedSliceAssign",
        1,
        [("1xi32", [2]), ("1xi32", [4]), ("1xi32", [2]), ("2x2xf32", numbers(4, 3))],
        MASKS,
    ),
    Case("ResourceScatterUpdate", 1, [("2xi64", [2, 0]), ("2x2xf32", numbers(4, 5))]),
    *(Case("ResourceScatterUpdate", 1, operands) for operands in SCATTERS[2:]),
    *(Case(f"ResourceScatter{how}", 1, it) for how in ("Add", "Sub", "Mul", "Div", "Min", "Max") for it in SCATTERS),
    *(
        Case(f"ResourceScatterNd{how}", 1, [("2x2xi32", [3, 0, 1, 1]), ("2xf32", [0.125, 3.0])])
        for how in ("Update", "Add", "Sub", "Min", "Max")
    ),
    Case("ResourceApplyGradientDescent", 1, [*scalars(0.1), GRADIENT]),
    *(Case("ResourceApplyMomentum", 2, [*scalars(0.1), GRADIENT, *scalars(0.9)], flag) for flag in NESTEROV),
    *(Case("ResourceApplyKerasMomentum", 2, [*scalars(0.1), GRADIENT, *scalars(0.9)], flag) for flag in NESTEROV),
    *(Case("ResourceApplyAdam", 3, [*scalars(0.5, 0.6, 0.1, 0.8, 0.9, 0.05), GRADIENT], flag) for flag in NESTEROV),
    *(Case("ResourceApplyAdagrad", 2, [*scalars(0.1), GRADIENT], flag) for flag in ("", "update_slots = false")),
    *(
        Case("ResourceApplyAdagradV2", 2, [*scalars(0.1, 0.05), GRADIENT], flag)
        for flag in ("", "update_slots = false")
    ),
    Case("ResourceApplyRMSProp", 3, [*scalars(0.1, 0.8, 0.9, 0.05), GRADIENT]),
]
