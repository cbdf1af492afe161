"""Completion, signature help, hover and type definitions of declared ops, without a server."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ide.toy_dialect import place_in, toy_registry
from mlir_analysis import standard_registry
from mlir_analysis.ide.completion import choices_at
from mlir_analysis.ide.signatures import signature_at
from mlir_analysis.ide.topics import definition_at, role_of, topic_at
from mlir_analysis.ir.cursor import mention_at
from mlir_analysis.rewrites.did_you_mean import respellings


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / ".cache"))
        return toy_registry(folder)


def choices(line, registry):
    return choices_at(*place_in(line, registry))[0]


def written(choice):
    return "".join(each.text for each in choice.snippet) or choice.text or choice.label


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("%0 = toy.ad¦", "toy.add up %lhs, %rhs : type into type"),
        ("toy.p¦", "toy.pick %flag[%choices] attributes {why = why} {\n\t\n}"),
        ("%0 = toy.r¦", '"toy.raw"(%x) {mode = 0} : (type) -> i1'),
        ('%0 = "toy.ad¦"', 'toy.add"(%lhs, %rhs) {mode = 0} : (type, type) -> type'),
        ("%0 = toy.ad¦ up %x, %y", "toy.add"),
        ("%0 = toy.add¦", "toy.add"),
        ("retu¦", "return"),
        ("%0 = arith.cmpi¦ ", "arith.cmpi"),
        ("%0 = arith.exts¦", "arith.extsi %in : type to type"),
        ("%0 = memref.loa¦", "memref.load %memref[%indices] : type"),
        ("linalg.fil¦", "linalg.fill ins(%inputs : types) outs(%outputs : types)"),
        ("func.fun¦", "func.func @sym_name(arguments) {\n\t\n}"),
        ("scf.foral¦", "scf.forall(%argument) in (%dynamicUpperBound) {\n\t\n}"),
        ("%0 = vector.transfer_r¦", "vector.transfer_read %base[%indices], %padding : type, type"),
        ("%0 = gpu.thread_i¦", "gpu.thread_id x"),
        ("%0 = stablehlo.ta¦", "stablehlo.tan %operand : (type) -> type"),
        ("%0 = tf.AddV¦", '"tf.AddV2"(%x, %y) : (type, type) -> type'),
        ("%0 = tos¦", "tosa."),
    ],
)
def test_what_the_first_choice_of_an_op_writes(registry, line, text):
    found = choices(line, registry)
    assert written(next(each for each in found if each.label == "tosa.") if text == "tosa." else found[0]) == text


def test_a_complete_name_still_has_its_snippet_as_the_second_choice(registry):
    assert [bool(each.snippet) for each in choices("%0 = toy.add¦", registry)] == [False, True]


def test_every_op_of_a_dialect_is_offered():
    labels = {each.label for each in choices("linalg.¦", standard_registry())}
    assert len(labels) > 90
    assert {"linalg.matmul", "linalg.conv_2d_nhwc_hwcf", "linalg.yield"} <= labels


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("%0 = toy.add up %n, %¦", ["%n", "%flag"]),
        ("%0 = toy.add up %y, ¦", ["%x", "%y", "%flag"]),
        ("toy.pick %flag[%x, %¦]", ["%x", "%y"]),
        ('%0 = "toy.raw"(%¦) : () -> i1', ["%x", "%y"]),
        ("%0 = arith.addi %¦", ["%flag", "%n"]),
        ("%0 = arith.addf %¦", ["%x", "%y"]),
        ("return %¦", ["%n"]),
        ("%0 = call @f(%flag, %¦", ["%x", "%y"]),
        ("%0 = toy.add up %n, %n : ¦", ["i32"]),
        ("%0 = arith.addf %x, %y : ¦", ["f32"]),
        ("%0 = my.op : i3¦", ["i3", "i32"]),
        ("%0 = my.op : (i1, te¦", ["tensor"]),
        ("%0 = my.op : tensor<4x?xbf¦>", ["bf16"]),
    ],
)
def test_what_fits_comes_first(registry, line, first):
    assert [each.label for each in choices(line, registry)][: len(first)] == first


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        ("%0 = toy.add ¦", ["up", "down"]),
        ("%0 = toy.add d¦ %x, %y : f32 into f32", ["down"]),
        ("%0 = toy.add up %x, %y ¦", ["saturating"]),
        ("%0 = toy.add up %x,\n %y : tensor<4xf32> i¦", ["into"]),
        ("%0 = toy.add up %x, %y {¦} : f32 into f32", ["label = "]),
        ("toy.pick %flag[] attributes {¦} {}", ["why = ", "mode = "]),
        ('%0 = "toy.raw"(%x) {m¦', ["mode = "]),
        ('%0 = "toy.raw"(%x) <{¦}> : (f32) -> i1', ["mode = "]),
        ('%0 = "toy.raw"(%x) {mode = 1, ¦} : (f32) -> i1', []),
        ('%0 = "toy.raw"(%x) {mode = d¦} : (f32) -> i1', ["1"]),
        ("%0 = arith.cmpi sl¦", ["slt", "sle"]),
        ("%0 = arith.addf %x, %y fa¦", ["fastmath"]),
        ("%0 = arith.addf %x, %y fastmath<nnan, nin¦> : f32", ["ninf"]),
        ('%0 = "arith.addf"(%x, %y) <{fastmath = fas¦}>', ["#arith.fastmath<fast>"]),
        ("my.op {a = #arith.fastmath<re¦>}", ["reassoc"]),
        ("my.op {a = #arith.fas¦}", ["#arith.fastmath"]),
        ("%0 = arith.constant den¦", ["dense<0>", "dense_resource<name>"]),
        ("%0 = my.op : !toy.¦", ["!toy.box"]),
        ("%0 = my.op : !to¦", ["!tosa.", "!toy."]),
        ('%0 = toy.add up %x, %y saturating "i¦"', []),
    ],
)
def test_words_within_an_op(registry, line, texts):
    assert [written(each) for each in choices(line, registry)] == texts


@pytest.mark.parametrize(
    ("line", "active"),
    [
        ("%0 = toy.add ¦", "mode"),
        ("%0 = toy.add up ¦", "%lhs"),
        ("%0 = toy.add up %x¦", "%lhs"),
        ("%0 = toy.add up %x, ¦", "%rhs"),
        ("%0 = toy.add up %x, %¦y : f32 into f32", "%rhs"),
        ("%0 = toy.add up %x, %y {label = ¦}", "{attributes}"),
        ("%0 = toy.add up %x, %y : tensor<¦", "type(lhs)"),
        ("%0 = toy.add up %x, %y : f32 into ¦", "type(sum)"),
        ("%0 = toy.add up %x, %y : f32 into f32 ¦", None),
        ("toy.pick %flag[%x, %y, ¦", "%choices…"),
        ('%0 = "toy.add"(%x, ¦', "%rhs"),
        ('%0 = "toy.add"(%x, %y) <{mode = 0}> : (f32, ¦', "type(rhs)"),
        ("%0 = stablehlo.dot_general %x, ¦", "%rhs"),
    ],
)
def test_the_active_part_of_a_signature(registry, line, active):
    found = signature_at(place_in(line, registry)[0])
    part = None if found.active is None else found.parameters[found.active]
    assert (part and found.label[part.start : part.end]) == active


@pytest.mark.parametrize(
    "line", ["%0 = toy.a¦dd up", "my.op %x, ¦", "toy.add up // ¦", "toy.pick %flag[] {\n ¦\n}", "scf.if %flag { ¦ }"]
)
def test_no_signature(registry, line):
    assert signature_at(place_in(line, registry)[0]) is None


@pytest.mark.parametrize(
    ("line", "name", "summary"),
    [
        ("my.op : tensor<4x!toy.b¦ox>", "!toy.box", "Holds one value"),
        ("my.op : ¦!toy.box", "!toy.box", "Holds one value"),
        ("my.op : tensor<4x?xb¦f16>", "bf16", "Floating-point number of 16 bits"),
        ("my.op : ten¦sor<*xf32>", "tensor", "An array of values, which is not in memory"),
        ("my.op {a = #g¦pu<dim x>}", "#gpu.dim", ""),
        ("%0 = toy.add u¦p %x, %y : f32 into f32", "mode", ""),
        ('%0 = "toy.raw"(%x) {mo¦de = 1} : (f32) -> i1', "mode", ""),
        ('my.op {s = "a f¦32"}', None, None),
        ("my.op // f¦32", None, None),
        ("my.op {ten¦sor = 1}", None, None),
    ],
)
def test_what_a_hover_is_about(registry, line, name, summary):
    place, _ = place_in(line, registry)
    topic = topic_at(place.chunk, place.position, registry)
    assert ((topic.reference.name, topic.reference.summary) if topic else (None, None)) == (name, summary)


@pytest.mark.parametrize(
    ("line", "role"),
    [
        ("%0 = toy.add up %x, %¦x : f32 into f32", "rhs"),
        ('%0 = "toy.add"(%¦x, %x) {mode = 0} : (f32, f32) -> f32', "lhs"),
        ("%0 = arith.addf %x, %¦y : f32", "rhs"),
        ("%¦0 = arith.addf %x, %y : f32", None),
        ("my.op %¦x", None),
    ],
)
def test_an_operands_role(registry, line, role):
    place, _ = place_in(line, registry)
    found = role_of(mention_at(place.chunk, place.position))
    assert (found and found[1].name) == role


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("toy.r¦aw", "def RawOp"),
        ("my.op : !toy.b¦ox", "def Box"),
        ("my.op %b¦ox", "def Box"),
        ("toy.add u¦p", "def Mode"),
    ],
)
def test_type_definitions(registry, line, start):
    place, _ = place_in(line, registry)
    location = definition_at(place.chunk, place.position, registry).location
    with open(location.file) as file:
        assert file.readlines()[location.line].startswith(start)


@pytest.mark.parametrize(
    ("line", "mended"),
    [("%0 = toy.a¦d up", "toy.add up"), ('¦"toy.rav"()', '"toy.raw"()'), ("arith.constant 1 : fl¦oat32", "1 : f32")],
)
def test_did_you_mean(registry, line, mended):
    place, document = place_in(line.replace("()", "() : () -> ()"), registry)
    _, rewrite = respellings(place.chunk, place.position)[0]
    assert mended in document.buffer.preview(rewrite().edits)


PIECES = (
    'toy.add toy.pick "toy.raw" arith.addf scf.for return %x % ( ) [ ] { } < > , : = -> " // up ! # @f é 4x tensor \n'
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES.split(" "), " "]), max_size=12), st.integers(0, 12))
def test_any_unfinished_text_is_answered(registry, pieces, cut):
    place, document = place_in("".join(pieces[:cut]) + "¦" + "".join(pieces[cut:]), registry)
    assert all(0 <= each.keeps <= len(place.word) for each in choices_at(place, document)[0])
    if found := signature_at(place):
        assert all(each.end <= len(found.label) for each in found.parameters)
    if topic := topic_at(place.chunk, place.position, registry):
        assert topic.span.start <= place.position <= topic.span.end
