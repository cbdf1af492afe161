"""TensorFlow's tensor lists."""

from ..expressions import UNKNOWN, Dim
from ..facts import Fact
from ..op_facts import OpFacts, Rule, item, ranked
from ..rules import layout
from ..rules.lists import TensorList, partial_shape, tensor_list


def _set_item(op: OpFacts) -> Fact:
    items = tensor_list(op[0])
    return items.storing(op[2], UNKNOWN if op.flag("resize_if_index_out_of_bounds") else items.length)


def _pop(op: OpFacts) -> list[Fact]:
    items = tensor_list(op[0])
    return [items._replace(length=items.length - 1).fact, items.element(partial_shape(op[1]))]


def _stack(op: OpFacts) -> Fact:
    items, count = tensor_list(op[0]), op.number("num_elements", default=-1)
    return items.stacked(partial_shape(op[1]), items.length if count < 0 else count)


def _from_tensor(op: OpFacts, length: Dim, wanted: Fact) -> Fact:
    return TensorList(length, partial_shape(wanted), Fact(op[0].shape and op[0].shape[1:])).fact


def _concatenate(op: OpFacts) -> list[Fact]:
    items = tensor_list(op[0])
    each = ranked(items.element())
    return [layout.with_dim(each, 0, items.length * item(each, 0))]


RULES: dict[str, Rule] = {
    "EmptyTensorList": lambda op: TensorList(0, partial_shape(op[0]), None).fact,
    "TensorListReserve": lambda op: TensorList(op.scalar(1), partial_shape(op[0]), None).fact,
    "TensorListFromTensor": lambda op: _from_tensor(op, (op[0].shape or [UNKNOWN])[0], op[1]),
    "TensorListScatter TensorListScatterV2": lambda op: _from_tensor(op, UNKNOWN, op[2]),
    "TensorListScatterIntoExistingList": lambda op: tensor_list(op[0]).storing(Fact(op.shape(1)[1:]), UNKNOWN),
    "TensorListSetItem": _set_item,
    "TensorListPushBack": lambda op: tensor_list(op[0]).storing(op[1], tensor_list(op[0]).length + 1),
    "TensorListPopBack": _pop,
    "TensorListResize": lambda op: tensor_list(op[0])._replace(length=op.scalar(1)).fact,
    "TensorListGetItem": lambda op: tensor_list(op[0]).element(partial_shape(op[2])),
    "TensorListStack": _stack,
    "TensorListGather": lambda op: tensor_list(op[0]).stacked(partial_shape(op[2]), op.shape(1, 1)[0]),
    "TensorListLength": lambda op: layout.scalar(tensor_list(op[0]).length),
    "TensorListConcatV2 TensorListConcat": _concatenate,
}
