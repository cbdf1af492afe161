"""Forced dimensions follow edits, one function at a time."""

from mlir_analysis import Span, TextEdit, diagnostics, parse
from mlir_analysis.analyses.shapes import Shapes

ADD = '"tf.AddN"(%x, %one) : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>'
TEXT = "".join(
    f"func.func @{name}(%x: tensor<?xf32>, %one: tensor<1xf32>) -> tensor<?xf32> {{\n"
    f"  %a = {ADD}\n  return %a : tensor<?xf32>\n}}\n"
    for name in "fg"
)


def forced_lines(document):
    return [each.span.start[0] for each in diagnostics(document) if each.code == "shape-forced"]


def test_a_forcing_goes_and_comes_with_its_op():
    document = parse(TEXT)
    assert forced_lines(document) == [1, 5]
    document.edit(TextEdit(Span((1, 7), (1, 99)), '"tf.Neg"(%x) : (tensor<?xf32>) -> tensor<?xf32>'))
    assert forced_lines(document) == [5]
    document.edit(TextEdit(Span((1, 7), (1, 99)), f"{ADD}\n"))
    assert forced_lines(document) == [1, 6]
    document.edit(TextEdit(Span((6, 0), (6, 99)), f"\n  %a = {ADD}"))
    assert forced_lines(document) == [1, 7]


def test_an_edit_may_come_while_many_functions_demands_are_gathered():
    text = TEXT + TEXT.replace("@", "@other_")
    for steps in range(80):
        document = parse(text)
        for _ in range(steps):
            document.chunks[0].analysis(Shapes).advance(0)
        document.edit(TextEdit(Span((1, 0), (1, 999)), '  %a = "tf.Neg"(%x) : (tensor<?xf32>) -> tensor<?xf32>'))
        assert [forcing.op.line for forcing in document.chunks[0].solved(Shapes).forcings] == [5, 9, 13]
