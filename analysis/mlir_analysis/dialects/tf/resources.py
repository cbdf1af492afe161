"""Which ops make resource handles, pass them on, and read or write what they stand for."""

from enum import Enum, auto
from typing import NamedTuple

from ...ir import flow
from ...ir.nodes import Op
from ...syntax.form import Form
from . import DIALECT
from .devices import REMOTE_CALLS
from .tables import by_full_name
from .types import is_resource

ANONYMOUS_NAME = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"
"""The `shared_name` by which TensorFlow asks for a new resource each time."""
VARIABLE = "variable"
LITE_VARIABLE = "TFLite variable"
VARIABLE_FAMILIES = (VARIABLE, LITE_VARIABLE)


class Sharing(Enum):
    """When two ops give handles to one resource."""

    NAME = auto()
    """When they have one `shared_name`, in one `container` of one device."""
    LITERAL = auto()
    """When their `container` and `shared_name` are equal as written, even if empty. There is only one device."""
    NEVER = auto()
    FAMILY = auto()
    """Any two of one family may."""


class Maker(NamedTuple):
    """An op that gives a handle without being given one."""

    family: str
    """What kind of resource it gives."""
    sharing: Sharing
    in_tensorflow: Sharing | None
    """What TensorFlow's own analysis takes it for. None for an op that it does not know."""


_NAME, _NEVER, _FAMILY = Sharing.NAME, Sharing.NEVER, Sharing.FAMILY
_ANONYMOUS_ITERATORS = "AnonymousIterator AnonymousIteratorV2 AnonymousIteratorV3 AnonymousMultiDeviceIterator"
_ANONYMOUS_TABLES = "AnonymousMutableHashTable AnonymousMutableHashTableOfTensors AnonymousMutableDenseHashTable"

MAKERS = by_full_name(
    "tf",
    {
        "VarHandleOp": Maker(VARIABLE, _NAME, _NAME),
        "MlirLocalVarOp": Maker(VARIABLE, _NEVER, _FAMILY),
        "HashTableV2 MutableHashTableV2 MutableHashTableOfTensorsV2 MutableDenseHashTableV2": Maker(
            "table", _NAME, _FAMILY
        ),
        f"AnonymousHashTable {_ANONYMOUS_TABLES}": Maker("table", _NEVER, None),
        # An iterator can be looked up by a string at run time, so a name proves nothing about it.
        "Iterator IteratorV2 OneShotIterator MultiDeviceIterator IteratorFromStringHandle IteratorFromStringHandleV2"
        " MultiDeviceIteratorFromStringHandle": Maker("iterator", _FAMILY, _FAMILY),
        f"{_ANONYMOUS_ITERATORS} AnonymousMultiDeviceIteratorV3": Maker("iterator", _FAMILY, _NEVER),
        "AnonymousSeedGenerator AnonymousRandomSeedGenerator": Maker("seed generator", _NEVER, _NEVER),
        "DummySeedGenerator": Maker("seed generator", _FAMILY, _FAMILY),
        "AnonymousMemoryCache": Maker("cache", _NEVER, _NEVER),
        "DummyMemoryCache": Maker("cache", _FAMILY, _FAMILY),
        "StackV2": Maker("stack", _NEVER, _NEVER),
        "TensorArrayV3": Maker("tensor array", _NEVER, _FAMILY),
        "TensorArrayGradV3": Maker("tensor array", _FAMILY, _FAMILY),
        "TensorArrayGradWithShape": Maker("tensor array", _FAMILY, None),
        "SummaryWriter": Maker("summary writer", _NAME, _NAME),
        "FIFOQueueV2 PaddingFIFOQueueV2 PriorityQueueV2 RandomShuffleQueueV2": Maker("queue", _NAME, None),
        "MutexV2": Maker("mutex", _NAME, None),
    },
) | {"tfl.var_handle": Maker(LITE_VARIABLE, Sharing.LITERAL, None)}

CAST = "tf.Cast"
"""It changes a tensor, but only the type of a handle."""
TYPE_CASTS = {"tf": (CAST, ["Truncate = false"]), "tfl": ("tfl.cast", [])}
"""Each dialect's op, with its attributes, that gives a tensor another type."""
REPLICATED_INPUT = "tf.TPUReplicatedInput"
GRAPH = "tf_executor.graph"
SHAPE_INVARIANT = "shape_invariant"
"""Without this attribute, TensorFlow takes each value of a loop to keep the shape that it came in with."""
TERMINATORS = frozenset(
    ["func.return", "tf.Yield", "tf_device.return", "tf_executor.yield", "tf_executor.fetch", "scf.yield"]
) | {"scf.condition"}

RETYPABLE = frozenset(
    [CAST, "func.call", GRAPH, "tf_executor.island"]
    + [*by_full_name("tf_device", {"launch launch_func cluster cluster_func": None})]
    + [f"tf.{name}" for name, op in DIALECT.ops.items() if op.flow and f"tf.{name}" not in REMOTE_CALLS]
)
"""The ops that pass values on, and may be given others of any tensor type."""

_ONE_OF_OPERANDS = {CAST, REPLICATED_INPUT} | by_full_name(
    "tf", {"TPUPartitionedInput TPUPartitionedInputV2 DTensorLayout EnsureShape Snapshot StopGradient": None}
).keys()
_READS = {"tfl.read_variable"} | by_full_name(
    "tf",
    {
        "ReadVariableOp ReadVariableXlaSplitND VariableShape VarIsInitializedOp ResourceGather ResourceGatherNd": None,
        "LookupTableFindV2 LookupTableSizeV2 LookupTableExportV2": None,
        "TensorArrayReadV3 TensorArrayGatherV3 TensorArrayConcatV3 TensorArraySizeV3": None,
    },
).keys()
_WRITE_PREFIXES = (
    *("tf.Assign", "tfl.assign_variable", "tf.DestroyResourceOp", "tf.ResourceCountUpTo", "tf.RngReadAndSkip"),
    *("tf.ResourceApply", "tf.ResourceSparseApply", "tf.ResourceScatter", "tf.ResourceStridedSliceAssign"),
    *("tf.InitializeTable", "tf.LookupTableImport", "tf.LookupTableInsert", "tf.LookupTableRemove"),
    *("tf.TensorArrayWrite", "tf.TensorArrayScatter", "tf.TensorArraySplit", "tf.StackPush", "tf.StackPop"),
)


def mentions_resources(form: Form) -> bool:
    """Whether any type that a form writes is a handle's."""
    found: bool | None = form.cache.get(mentions_resources)
    if found is None:
        types = (*form.result_types, *form.operand_types, *(parameter.type for parameter in form.parameters))
        found = form.cache[mentions_resources] = any(map(is_resource, types))
    return found


def handle_transfers(op: Op) -> list[flow.Transfer] | None:
    """`flow.transfers`, and what ops do that pass on handles only."""
    if op.form.name in _ONE_OF_OPERANDS and not op.form.fault:
        return [flow.Transfer(op, [operand], op.results[:1]) for operand in flow.data_operands(op)]
    return flow.transfers(op)


def access_of(op: Op) -> str | None:
    """What an op does with a handle that it is given: "read", "write", "use", or None if it only passes it on."""
    name = op.form.name
    if name in _READS:
        return "read"
    if name.startswith(_WRITE_PREFIXES):
        return "write"
    if name in TERMINATORS or name in _ONE_OF_OPERANDS or op.form.successors:
        return None
    return None if flow.flow_of(op) and flow.bodies(op) is not None else "use"
