"""Writes `dialects/tf/tf_ops.txt` from TensorFlow's op registry. Run it with a Python that has TensorFlow.

The registry says which ops exist, and what they take and give. It does not say which of them run code that the
graph does not hold, so those are named here. After an upgrade, read the new ops for more of them.
"""

import re
import textwrap
from pathlib import Path

import tensorflow as tf
from tensorflow.core.framework import op_def_pb2, types_pb2
from tensorflow.python.client import pywrap_tf_session

TARGET = Path(__file__).parents[1] / "analysis/mlir_analysis/dialects/tf/tf_ops.txt"

# The first pattern that matches a whole name gives its group. The groups are those of `dialects.reach.Reach`.
GROUPS = {
    "PYTHON": r"(Eager)?PyFunc(Stateless)?",  # EagerPyFunc
    "FOREIGN": r"XlaCustomCall(V\d)?|XlaCallModule|_XlaRun|TPUExecute\w*|DatasetFromGraph",  # XlaCustomCallV2
    "PEER": (  # _HostSend, XlaRecvFromHost, RpcCall
        r"_?(Host|Xla)?(Send|Recv)((To|From|At)Host(V\d)?)?|_?XlaHostCompute\w*|Rpc\w+"
        r"|DataServiceDataset\w*|RegisterDataset\w*|DistributedSave"
    ),
    "RUNS_DATASET": (  # IteratorGetNextSync, ReduceDataset
        r"\w*IteratorGetNext\w*|(Make|Serialize|Deserialize|OneShot|Delete|DeleteMultiDevice)Iterator"
        r"|MultiDeviceIteratorInit|(Reduce|Save|InitializeTableFrom)Dataset(V\d)?|GetElementAtIndex"
        r"|\w*DatasetTo(SingleElement|TFRecord)"
    ),
}


def group_of(op: op_def_pb2.OpDef) -> str:
    """The name of the group that an op belongs to."""
    for group, pattern in GROUPS.items():
        if re.fullmatch(pattern, op.name):
            return group
    gives_variant = [each.type for each in op.output_arg] == [types_pb2.DT_VARIANT]
    return "BUILDS_DATASET" if gives_variant and re.search(r"Dataset(V\d)?$", op.name) else "OPERANDS"


def main() -> None:
    """Writes one paragraph for each group: its name, then its ops."""
    registry = op_def_pb2.OpList.FromString(pywrap_tf_session.TF_GetBuffer(pywrap_tf_session.TF_GetAllOpList()))
    groups: dict[str, list[str]] = {}
    for op in registry.op:
        groups.setdefault(group_of(op), []).append(op.name)
    heading = f"# The ops of TensorFlow {tf.__version__}, by what they may reach. Made by scripts/tensorflow_ops.py."
    paragraphs = [f"{group}\n{textwrap.fill(' '.join(sorted(names)), 120)}" for group, names in sorted(groups.items())]
    TARGET.write_text("\n\n".join([heading, *paragraphs]) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
