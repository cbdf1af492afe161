"""A mask that is patched after an edit is the one that the text would get anew."""

from hypothesis import given
from hypothesis import strategies as st

from mlir_analysis.lexical import mask
from mlir_analysis.syntax.last_mask import LastMask

_PIECES = st.lists(st.sampled_from([*'<>{}()[]"\\/-=%_ ,?\n', "tensor", "8", "->"]), max_size=12).map("".join)
_WORDS = st.sampled_from(["", "?", "16", "memref", "_", ">", '"'])


def test_a_word_is_hidden_only_where_the_old_one_was():
    last = LastMask()
    assert last.of("(%: tensor<8xf32>, %: i1)") == "(%: tensor<_____>, %: i1)"
    assert last.of("(%: tensor<16xf32>, %: i1)") == "(%: tensor<______>, %: i1)"
    assert last.of("(%: tensor<16xf32>, %: index)") == "(%: tensor<______>, %: index)"


@given(_PIECES, _WORDS, _WORDS, _PIECES)
def test_any_edit_gives_the_fresh_mask(before, old, new, after):
    last = LastMask()
    last.of(before + old + after)
    assert last.of(before + new + after) == mask(before + new + after)
