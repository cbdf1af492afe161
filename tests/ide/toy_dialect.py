"""A small dialect for the tests of what the editor says of ops."""

from definitions.td_files import toy_project
from marks import unmark
from mlir_analysis import parse, standard_registry
from mlir_analysis.definitions.tablegen import load_project
from mlir_analysis.ide.typing_place import TypingPlace

TOY = """
def F32 : Type<CPred<"$_self.isF32()">, "a float">;
def Box : TypeDef<Toy, "Box"> { let mnemonic = "box"; string summary = "Holds one value"; }
def Mode : Attr<"::mlir::IntegerAttr">, EnumInfo<"Mode", [Case<"up", 0>, Case<"down", 1>]>;
def AddOp : Op<Toy, "add", [AllTypesMatch<["lhs", "rhs"]>]> {
  let summary = "Adds up";
  let arguments = (ins Mode:$mode, AnyType:$lhs, AnyType:$rhs, OptionalAttr<StrAttr>:$label);
  let results = (outs AnyType:$sum);
  let assemblyFormat = "$mode $lhs `,` $rhs (`saturating` $label^)? attr-dict `:` type($lhs) `into` type($sum)";
}
def PickOp : Op<Toy, "pick"> {
  let arguments = (ins I1:$flag, Variadic<F32>:$choices, StrAttr:$why, OptionalAttr<Mode>:$mode);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$flag `[` $choices `]` attr-dict-with-keyword $body";
}
def RawOp : Op<Toy, "raw"> { let arguments = (ins F32:$x, Mode:$mode); let results = (outs I1:$y); }
"""
FUNCTION = "func.func @f(%flag: i1, %x: f32, %n: i32, %y: f32, %box: !toy.box) -> i32 {{\n  {}\n}}"


def toy_registry(folder):
    return standard_registry().with_sources(*load_project([toy_project(folder, TOY)], None).sources())


def place_in(line, registry):
    """The document, and the place of the mark, for a line of a function."""
    text, [mark] = unmark(FUNCTION.format(line))
    document = parse(text, registry=registry)
    return TypingPlace(document.chunks[0], mark, registry), document
