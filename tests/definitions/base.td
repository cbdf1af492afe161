// Just enough of MLIR's base classes, by the names and fields that the reader looks for.
#ifndef BASE
#define BASE
def ins; def outs; def region; def successor;
class Dialect { string name = ?; string cppNamespace = name; bit isExtensible = 0; }

class Pred;
class CPred<code c> : Pred { code predExpr = "(" # c # ")"; }
def PredCombinerAnd; def PredCombinerOr; def PredCombinerNot; def PredCombinerSubstLeaves; def PredCombinerConcat;
class And<list<Pred> c> : Pred { Any kind = PredCombinerAnd; list<Pred> children = c; }
class Or<list<Pred> c> : And<c> { let kind = PredCombinerOr; }
class Neg<Pred c> : And<[c]> { let kind = PredCombinerNot; }
class SubstLeaves<string p, string r, Pred c> : And<[c]> {
  let kind = PredCombinerSubstLeaves; string pattern = p; string replacement = r;
}
class Concat<string p, Pred c, string s> : And<[c]> { let kind = PredCombinerConcat; string prefix = p; string suffix = s; }

class Type<Pred p, string s = "", string b = ""> { Pred predicate = p; string summary = s; string builderCall = b; }
class Variadic<Type t> { Type baseType = t; }
class Optional<Type t> { Type baseType = t; }
class VariadicOfVariadic<Type t, string s> : Variadic<t> { string segmentAttrName = s; }
def AnyType : Type<CPred<"true">>;
def I1 : Type<CPred<"$_self.isSignlessInteger(1)">, "a bit", "$_builder.getIntegerType(1)">;
class TypeDef<Dialect d, string n> : Type<CPred<"::llvm::isa<" # d.cppNamespace # "::" # n # "Type>($_self)">> {
  Dialect dialect = d; string cppClassName = n # "Type"; string mnemonic = ?; dag parameters = (ins);
  let builderCall = "$_builder.getType<" # d.cppNamespace # "::" # cppClassName # ">()";
}

class AttrConstraint;
class Attr<string s> : AttrConstraint { string storageType = s; bit isOptional = 0; string defaultValue = ?; Attr baseAttr = ?; }
class OptionalAttr<Attr a> : Attr<a.storageType> { let isOptional = 1; let baseAttr = a; }
class DefaultValuedAttr<Attr a, string v> : Attr<a.storageType> { let defaultValue = v; let baseAttr = a; }
def StrAttr : Attr<"::mlir::StringAttr">;
class Property<string s> { string storageType = s; }
class Case<string s, int v> { string str = s; int value = v; }
class EnumInfo<string n, list<Case> c> { string className = n; string cppNamespace = ""; list<Case> enumerants = c; }

class Trait;
class TraitList<list<Trait> t> : Trait { list<Trait> traits = t; }
class NativeTrait<string n> : Trait { string trait = n; }
class HasParent<string op> : NativeTrait<"HasParent<" # op # ">::Impl">;
class PredTrait<Pred p> : Trait { Pred predicate = p; }
class AllTypesMatch<list<string> v> : PredTrait<?> { list<string> values = v; }
class TypesMatchWith<string l, string r, string t, string c = "std::equal_to<>()"> : PredTrait<CPred<c # "(...)">> {
  string lhs = l; string rhs = r; string transformer = t;
}
class MemoryEffect<string e> { string effect = "::mlir::MemoryEffects::" # e; string resource = "DefaultResource"; }
class MemoryEffects<list<MemoryEffect> e> : Trait { list<MemoryEffect> effects = e; }
def MemRead : MemoryEffect<"Read">;
def NoMemoryEffect : MemoryEffects<[]>;
def Pure : TraitList<[NoMemoryEffect]>;
class OpVariable<Any c, string s, list<MemoryEffect> d> { Any constraint = c; string summary = s; list<Any> decorators = d; }
class SizedRegion<int n> { Pred predicate = CPred<"::llvm::hasNItems($_self, " # n # ")">; }
class VariadicSuccessor;

class Op<Dialect d, string n, list<Trait> t = []> {
  Dialect opDialect = d; string opName = n; list<Trait> traits = t; string summary = ""; string description = "";
  dag arguments = (ins); dag results = (outs); dag regions = (region); dag successors = (successor);
  string assemblyFormat = ?; code extraClassDeclaration = ?; bit hasVerifier = 0;
}
#endif
