"""Types, attributes and affine maps as values."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlir_analysis.attributes import (
    AffineDimension,
    AffineMap,
    DialectAttribute,
    DialectType,
    FloatType,
    IntegerSet,
    IntegerType,
    Keyword,
    StridedLayout,
    SymbolRef,
    as_shaped,
    fields_of,
    grammar,
    integers_of,
    parameters_of,
    parse_attribute,
    parse_type,
    shortcut,
    with_element_type,
)

F32 = FloatType("f32", 32)
TYPES = [
    "i1",
    "ui8",
    "index",
    "none",
    "f8E4M3FN",
    "tensor<f32>",
    "tensor<*xbf16>",
    "tensor<0x?xcomplex<f64>>",
    "tensor<4x!tt.ptr<f32, 1>, #ttg.blocked<{order = [0]}>>",
    "vector<2x[4]xi8>",
    "memref<?xvector<4xf32>, strided<[?], offset: 2>, #gpu.address_space<workgroup>>",
    'memref<2xf32, affine_map<(d0) -> (d0)>, "<0>">',
    "tuple<>",
    "tuple<i1, tuple<!a.b<c//d>>>",
    "() -> ()",
    "(i1) -> ((i1) -> i8)",
    "!llvm.func<void (ptr, ...)>",
]


@pytest.mark.parametrize("text", TYPES)
def test_a_type_prints_as_it_was_written(text):
    assert str(parse_type(text)) == text


@pytest.mark.parametrize(
    "text", ["", "f33", "int32", "tensor<4xidx>", "tensor<4x*xf32>", "tensor<4xf32", "3", "(i1) -> x", "[" * 5000]
)
def test_what_is_no_type(text):
    assert parse_type(text) is None


def test_blanks_do_not_make_another_type():
    assert parse_type("memref< 4 x f32,1 >") == parse_type("memref<4xf32, 1>") != parse_type("memref<4xf32>")


def test_equal_texts_share_one_value():
    assert parse_type("tensor<4x!a.b>") is parse_type("".join(["tensor<4x", "!a.b>"]))


def test_an_element_type_may_hold_a_comma():
    pointers = parse_type("tensor<4x!tt.ptr<f32, 1>, #blocked>")
    assert pointers.element == DialectType("tt.ptr", "f32, 1")
    assert parameters_of(pointers.element) == (F32, 1)
    assert str(with_element_type(pointers, IntegerType(1))) == "tensor<4xi1, #blocked>"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0x10 : i8", 16),
        ("-1.5e+01 : f32", -15.0),
        ('"a\\22b"', 'a"b'),
        ('@a::@"b c"', SymbolRef(("a", "b c"))),
        ("array<i64>", ()),
        ("array<i1: true, false>", (True, False)),
        ('{a, "b c" = [unit, f32]}', {"a": True, "b c": (Keyword("unit"), F32)}),
        ("strided<[?, -1]>", StridedLayout((None, -1), 0)),
        ("#stablehlo<comparison_direction EQ>", DialectAttribute("stablehlo", "comparison_direction EQ")),
        ('[loc("a"), <x>]', (DialectAttribute("loc", '"a"'), DialectAttribute("", "x"))),
        ("affine_map<(i, j) -> (j)>", AffineMap(2, 0, (AffineDimension(1),))),
        ("affine_set<(i) : (i <= 4)>", IntegerSet(1, 0, ((AffineDimension(0), "<=", 4),))),
        ("affine_map<(i) -> (j)>", None),
    ],
)
def test_attribute(text, value):
    assert parse_attribute(text) == value


def test_an_affine_map_is_applied_with_mlirs_precedence():
    map = parse_attribute("affine_map<(i, mode)[n] -> (i -1 + n * 2, -i floordiv 2, mode mod 4, (i + n) ceildiv 4)>")
    assert map.apply([3, 7, 10]) == [22, -2, 3, 4]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("dense<[[1], [255]]> : tensor<2x1xi8>", [1, -1]),
        ("dense<255> : vector<2xui8>", [255, 255]),
        ('dense<"0x0100FFFF"> : tensor<2xi16>', [1, -1]),
        ("dense<> : tensor<0xindex>", []),
        ("[[1, 2], [3]]", [1, 2, 3]),
        ("dense<1> : tensor<5xi8>", None),
        ("dense<1.0> : tensor<2xf32>", None),
        ('[1, "a"]', None),
    ],
)
def test_integers(text, numbers):
    assert integers_of(parse_attribute(text), 4) == numbers


def test_bodies():
    assert parameters_of(parse_type("!torch.vtensor<[?,4],f32>")) == ((Keyword("?"), 4), F32)
    assert fields_of(parse_attribute("#a.b<{x = [1], y = 2 of 3, z = 4}>")) == {"x": (1,), "z": 4}
    assert as_shaped(parse_type("!ttg.memdesc<64x32xf32, #shared, mutable>")).shape == (64, 32)


PIECES = [
    "tensor<",
    "vector<",
    "4x",
    "?x",
    "*x",
    "[2]x",
    "f32",
    "i8",
    "index",
    "f3",
    ">",
    "[",
    "]",
    "1",
    "-",
    "0",
    ", ",
]
PIECES += [" : ", "array<i64: ", '"', "\\", "@", "!", "a.b", "true", " ", "strided<[", "?", ", offset: ", "complex<"]
LIKELY = st.from_regex(
    r"(tensor|memref)<([0-9?*]x){0,3}(f32|si8|x)>|(\[|array<i32: )-?\d(, -?\d){0,2}[\]>]|-?\d+( : i8)?", fullmatch=True
)


LAID_OUT = st.from_regex(
    r"memref<4xi8( ?, ?(strided<\[[1?]?\](, offset: [2?])?>|#a|#a\.b<c>|3|)){1,2} ?>", fullmatch=True
)


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | LIKELY | LAID_OUT)
def test_the_shortcut_agrees_with_the_grammar(text):
    if (value := shortcut.parse(text)) is not None:
        assert repr(value) == repr(grammar.parse(text))


@pytest.mark.parametrize(
    "text",
    [
        "dense<[[1, -2]]> : tensor<1x2xi32>",
        "memref<4x?xcomplex<f32>, strided<[?, -1], offset: ?>, #gpu.address_space<workgroup>>",
        "memref<f32, 1>",
        "tensor<*x!tf_type.variant<tensor<?x4xf32>>>",
        "#stablehlo.gather<offset_dims = [1], index_vector_dim = 1>",
        '{inputs = "a,b", pad = [[1, 1], []], k = 3 : i64}',
    ],
)
def test_the_shortcut_reads_what_models_are_made_of(text):
    assert shortcut.parse(text) == grammar.parse(text) is not None
