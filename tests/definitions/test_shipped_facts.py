"""The facts that ship with the package."""

import json

import pytest

from mlir_analysis import standard_registry
from mlir_analysis.definitions.codec import encode
from mlir_analysis.dialects import facts
from mlir_analysis.ide.constraint_text import constraint_text
from mlir_analysis.ide.reference import public_page


def op(name):
    return facts.dialect(name.partition(".")[0]).ops[name]


@pytest.mark.parametrize("name", sorted(facts.dialect_names()))
def test_each_file_is_in_todays_form_with_credit_and_no_text_of_others(name):
    text = (facts.FOLDER / f"{name}.json").read_text()
    dialect = facts.dialect(name)
    assert encode(dialect) == text
    assert dialect.name == name and dialect.version and dialect.credit
    fields = {field for _, row in json.loads(text) for field in row}
    assert not fields & {"summary", "description", "assembly_format", "transformer", "@location"}


@pytest.mark.parametrize(
    ("name", "operands"),
    [
        ("arith.addf", ["lhs", "rhs"]),
        ("stablehlo.select", ["pred", "on_true", "on_false"]),
        ("chlo.broadcast_add", ["lhs", "rhs"]),
        ("sdy.sharding_constraint", ["input"]),
        ("tf.AssignVariableOp", ["resource", "value"]),
        ("tfl.add", ["lhs", "rhs"]),
        ("torch.aten.add.Tensor", ["self", "other", "alpha"]),
        ("tt.store", ["ptr", "value", "mask"]),
        ("flow.tensor.clone", ["operand", "operand_dims"]),
    ],
)
def test_operands(name, operands):
    assert [each.name for each in op(name).operands] == operands


def test_llvm_ops_keep_all_but_their_text():
    store = op("memref.store")
    assert (store.detail, store.outline.types, store.trait("TypesMatchWith").transform) == (
        "full",
        ("memref",),
        "element",
    )
    assert (constraint_text(store.operands[1].constraint), store.operands[1].effects[0].kind) == (
        "ranked memref",
        "write",
    )
    assert op("func.return").trait("HasParent").ops == ("func.func",)


def test_public_pages():
    assert (
        public_page(standard_registry(), op("arith.addf"))
        == "https://mlir.llvm.org/docs/Dialects/ArithOps/#arithaddf-arithaddfop"
    )
    assert (
        public_page(standard_registry(), op("stablehlo.dot_general"))
        == "https://openxla.org/stablehlo/spec#dot_general"
    )
    assert facts.dialect("../absent") is None
