"""From records to declarations."""

import pytest
from td_files import loaded

from mlir_analysis.definitions.declarations import Effect, FormatOutline, Predicate, RegionDeclaration
from mlir_analysis.definitions.tablegen.ods.outline import outline_of
from mlir_analysis.ide.constraint_text import constraint_text


def test_an_op(tmp_path):
    definitions = loaded(
        tmp_path,
        """def Toy_LoadOp : Op<Toy, "load"> {
          let summary = "Loads  it";
          let description = [{
            One.

              Two.
          }];
          let arguments = (ins StrAttr:$name, OpVariable<AnyType, "where", [MemRead]>:$from, Optional<I1>:$mask,
            DefaultValuedAttr<StrAttr, "x">:$hint, VariadicOfVariadic<I1, "sizes">:$groups, Property<"int">:$count);
          let results = (outs Variadic<AnyType>);
          let regions = (region SizedRegion<1>:$body);
          let successors = (successor VariadicSuccessor<>:$next);
          let extraClassDeclaration = [{ static StringRef getDefaultDialect() { return "toy"; } }];
          let hasVerifier = 1;
        }""",
    )
    op = definitions.op("toy.load")
    assert (op.detail, op.summary, op.description, op.location.line) == ("full", "Loads it", "One.\n\n  Two.", 2)
    assert [(v.name, v.count) for v in op.operands + op.results] == [
        ("from", "one"),
        ("mask", "optional"),
        ("groups", "variadic-of-variadic"),
        ("", "variadic"),
    ]
    assert [(a.name, a.kind, a.optional, a.is_property) for a in op.attributes] == [
        ("name", "StringAttr", False, False),
        ("hint", "StringAttr", True, False),
        ("count", "int", False, True),
    ]
    assert (op.argument_order, op.operands[0].effects, op.effects) == ("aooaoa", (Effect("read"),), ())
    assert op.operands[1].constraint is op.operands[2].constraint
    assert (op.operands[1].constraint.builds, op.operands[2].segments) == ("i1", "sizes")
    assert (op.regions, op.successors[0].variadic) == ((RegionDeclaration("body", False, 1, 1),), True)
    assert (op.default_dialect, op.has_verifier, definitions.problems) == ("toy", True, [])


def test_traits(tmp_path):
    definitions = loaded(
        tmp_path,
        """def Toy_LoopOp : Op<Toy, "loop", [HasParent<"LoopOp, ElsewhereOp">]>;
        def Toy_YieldOp : Op<Toy, "yield", [Pure, HasParent<"toy::LoopOp">, AllTypesMatch<["a", "b"]>,
          TypesMatchWith<"a", "c", "::llvm::cast<MemRefType>($_self).getElementType()">,
          PredTrait<CPred<"getElementTypeOrSelf($_op.getResult(0)) == getElementTypeOrSelf($a)">>]>;
        def Toy_CastOp : Op<Toy, "cast", [TypesMatchWith<"a", "b", "$_self", "areCompatible">]>;""",
    )
    op, loop = definitions.op("toy.yield"), definitions.op("toy.loop")
    assert (op.effects, loop.effects) == ((), None)
    assert op.trait("Pure") and op.trait("NoMemoryEffect")
    assert (op.trait("HasParent").ops, loop.trait("HasParent").ops) == (("toy.loop",), ())
    assert (op.trait("AllTypesMatch").arguments, op.trait("TypesMatchWith").transform) == (("a", "b"), "element")
    assert op.trait("PredTrait").predicate == Predicate("same-element-type", ("result 0", "a"))
    assert definitions.op("toy.cast").traits[0].transform == ""


def test_types_and_enums(tmp_path):
    toy = loaded(
        tmp_path,
        """def Toy_Tuple : TypeDef<Toy, "Tuple"> { let mnemonic = "tuple"; let parameters = (ins "int":$size); }
        def Mode : EnumInfo<"Mode", [Case<"up", 0>, Case<"down", 4>]>, Attr<"ModeAttr"> { let cppNamespace = "::mlir::toy"; }
        def A : Op<Toy, "a"> { let arguments = (ins OptionalAttr<Mode>:$mode, Toy_Tuple:$a,
          Type<CPred<"isa<TupleType>($_self)">>:$b, Type<CPred<"isa<::mlir::TupleType>($_self)">>:$c); }""",
    )["toy"]
    op = toy.ops["toy.a"]
    assert [(p.name, p.cpp_type) for p in toy.types["toy.tuple"].parameters] == [("size", "int")]
    assert op.attributes[0].enum == toy.enums["mlir::toy::Mode"]
    assert (op.attributes[0].enum.cases, op.attributes[0].enum.values) == (("up", "down"), (0, 4))
    assert [constraint_text(v.constraint) for v in op.operands] == ["!toy.tuple", "!toy.tuple", "tuple"]


@pytest.mark.parametrize(
    ("predicate", "words"),
    [
        ('CPred<"$_self.isSignlessIntOrIndex()">', "signless integer or index"),
        ('CPred<"$_self.isa<::mlir::BFloat16Type>() || $_self.isF32()">', "bf16 or f32"),
        ('CPred<"isa<VectorType>($_self) && cast<VectorType>($_self).getRank() > 0">', "vector with rank > 0"),
        ('Neg<CPred<"$_self.isUnsignedInteger(8)">>', "not ui8"),
        ('Or<[I1.predicate, AnyType.predicate]>', "any type"),
        ('And<[CPred<"isa<ComplexType>($_self)">, SubstLeaves<"$_self", "cast<ComplexType>($_self).getElementType()", I1.predicate>]>', "complex of i1"),
        ('And<[CPred<"isa<RankedTensorType>($_self)">, Concat<"[](::mlir::Type e) { return ", SubstLeaves<"$_self", "e", I1.predicate>, "; }(cast<ShapedType>($_self).getElementType())">]>', "ranked tensor of i1"),
    ],
)  # fmt: skip
def test_predicates(tmp_path, predicate, words):
    op = loaded(tmp_path, f'def A : Op<Toy, "a"> {{ let results = (outs Type<{predicate}>); }}').op("toy.a")
    assert constraint_text(op.results[0].constraint) == words


@pytest.mark.parametrize(
    "code",
    [
        "isMine($_self)",
        "!isMine($_self)",
        pytest.param("!" * 600 + "$_self.isF32()", id="deep"),
        "isa<IndexType>($_self) ? a : b",
        "isa<IndexType>(unwrap($_self))",
        "isa<IndexType>($_self) == other($_self)",
        "cast<MyType>($_self).getElementType().isF32()",
        "cast<MyType>($_self).getRank() == 2",
    ],
)
def test_other_cpp_is_unknown(tmp_path, code):
    op = loaded(tmp_path, f'def A : Op<Toy, "a"> {{ let results = (outs Type<CPred<"{code}">>); }}').op("toy.a")
    assert op.results[0].constraint.predicate.kind == "unknown"


def test_outline():
    written = "$kind $b `into` $a (`by` $c^ `:` type($c))? custom<Sizes>(ref($a)) attr-dict `:` qualified(type($a)) `->` type(results)"
    assert outline_of(written, ["a", "b", "c"], ["kind"]) == FormatOutline(
        operands=("b", "a", "c"),
        types=("c", "a", "*results"),
        types_after_colon=2,
        attributes=("kind",),
        keywords=("into", "->"),
        optional_keywords=("by",),
        has_custom_parts=True,
    )
