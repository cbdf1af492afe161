"""Uses mlir_analysis as a library: python examples/library.py"""

from pathlib import Path

from mlir_analysis import PromotionError, Span, TextEdit, diagnostics, parse, promote, values

document = parse(Path(__file__).with_name("counter.mlir").read_text(encoding="utf-8"))

for diagnostic in diagnostics(document):
    print(f"line {diagnostic.span.start[0] + 1}: {diagnostic.severity.name.lower()}: {diagnostic.message}")

for value in values(document):
    if "?" in (value["type"] or ""):
        print(value["name"], value.get("shape"))

print(promote(document))

# An op that we know nothing about, given a handle, stands in the way of promotion.
line = document.text.splitlines().index("  // Count this step.")
mystery = '  "tf.Mystery"(%steps) : (tensor<!tf_type.resource<tensor<f32>>>) -> ()\n'
document.edit(TextEdit(Span((line, 0), (line, 0)), mystery))
try:
    promote(document)
except PromotionError as error:
    print("refused:", error)
