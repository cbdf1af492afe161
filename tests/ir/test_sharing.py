"""What a document spares itself does not change what it reads."""

from mlir_analysis import parse
from mlir_analysis.syntax.buffer import Span, TextEdit


def test_documents_share_forms_but_not_what_their_aliases_mean():
    texts = [f'!t = {type}\n%a = "my.op"() : () -> !t\n%b = "my.op"() : () -> i1\n' for type in ("f32", "i8")]
    first, second = (parse(text).chunks[0].body.ops for text in texts)
    assert first[1].form is second[1].form
    assert (first[0].results[0].type, second[0].results[0].type) == ("f32", "i8")


def test_a_word_counts_when_an_edit_only_completes_it():
    document = parse("// RUXN: mlir-opt %s\n// expected error\n")
    assert not (document.has_run_lines or document.has_expectations)
    document.edit(TextEdit(Span((0, 5), (0, 6)), ""))
    document.edit(TextEdit(Span((1, 11), (1, 12)), "-"))
    assert document.has_run_lines
    assert document.has_expectations
