"""The public API, and its example."""

import runpy
from pathlib import Path

import pytest

from mlir_analysis import PromotionError, parse, promote

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_example(capsys):
    runpy.run_path(str(EXAMPLES / "library.py"))
    printed = capsys.readouterr().out
    assert "model/scaled ['@main:%batch.shape[0] + @main:%extra.shape[0]', 8]" in printed
    assert "tf.aliasing_output = 1" in printed
    assert printed.splitlines()[-1].startswith("refused: line 8: ")


def test_promotion_keeps_line_ends_and_leaves_the_document_alone():
    text = (EXAMPLES / "counter.mlir").read_text().replace("\n", "\r\n")
    document = parse(text)
    promoted = promote(document)
    assert (promoted.count("\n"), "tf_type.resource" in promoted, document.text) == (
        promoted.count("\r\n"),
        False,
        text,
    )


def test_promoting_a_function_that_is_not_there():
    with pytest.raises(PromotionError, match="no function is called @train"):
        promote(parse("func.func @main() {\n  return\n}"), "train")
