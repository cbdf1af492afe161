// Runs the grammars through the tokenizer that VS Code uses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => JSON.parse(readFileSync(new URL(`../${path}`, import.meta.url), "utf8"));
const grammars = [read("syntaxes/mlir.json"), read("syntaxes/markdown.json")];
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (name) => grammars.find((each) => each.scopeName === name) ?? { scopeName: name, patterns: [] },
  getInjections: (name) => (name === "text.html.markdown" ? [grammars[1].scopeName] : []),
});

/** Each `«text|scope»` must be one token whose innermost scope starts so. No scope means plain text. */
async function check(marked, language = "source.mlir") {
  const grammar = await registry.loadGrammar(language);
  let state = textmate.INITIAL;
  for (const markedLine of marked.split("\n")) {
    const marks = [];
    let line = "";
    for (const [piece, text, scope] of markedLine.matchAll(/«([^»]*)\|([^»]*)»|[^«]+/g)) {
      if (text) marks.push({ start: line.length, text, scope });
      line += text ?? piece;
    }
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    for (const { start, text, scope } of marks) {
      const token = tokens.find((each) => each.endIndex > start);
      const [found, innermost] = [line.slice(token.startIndex, token.endIndex), token.scopes.at(-1)];
      const isRight = scope ? found === text && innermost.startsWith(scope) : innermost === language;
      assert.ok(isRight, `${text} in \`${line}\` should be ${scope || "plain"}, but \`${found}\` is ${innermost}`);
    }
  }
}

const CASES = {
  "a function": `
    «func.func|keyword.control» «private|storage» «@f|entity.name.function»(«%a|variable»: «i32|support.type») {
      «%b|variable» = «arith.addi|keyword.control» «%r|variable»«#1|constant.numeric», «%a-1.x|variable» : i32
      «cf.br|keyword.control» «^next|entity.name.label»
      «return|keyword.control»`,
  "the generic form": `
    %r«:2|constant.numeric» = «"tf.Add"|keyword.control»(%a) {«tf.name|meta.attribute-name» = "«a.b|string»", on = «true|constant.language»}`,
  "a function on one line": `func.func @"a b"() { «func.return|keyword.control» }`,
  "a loop": `«scf.for|keyword.control» %i = %a «to|keyword.other» %b «iter_args|keyword.other»(%x = «%y|variable») {`,
  shapes: `: «tensor|support.type»<«?|constant.language»x«8|constant.numeric»x«bf16|support.type»>, vector<[«4|constant.numeric»]x«f8E4M3FN|support.type»>`,
  "an empty tensor is no hexadecimal number": `: tensor<«0|constant.numeric»x«f32|support.type»>, dense<«0xf32|constant.numeric»>`,
  "nested types": `: tensor<«*|constant.language»x«!tf_type.resource|entity.name.type»<tensor<2x«complex|support.type»<f32>>>> «//|comment» c`,
  "slashes in a dialect's type": `: !x.path<a//b -> «i32|support.type»> «loc|support.function»(«unknown|constant.language»)`,
  numbers: `{a = «-1.5e-03|constant.numeric», b = «0x7F|constant.numeric»} «x1|» «i32x|» «topk|»`,
  strings: `"a«\\22|constant.character.escape»«// b|string»«\\"|constant.character.escape»" «%a|variable»`,
  "an unclosed string or type ends with its line": `"open\n«%a|variable» : tensor<2x\n«return|keyword.control»`,
  aliases: `
    «#map|variable.other.constant» = «affine_map|support.function»<(d0) -> (d0 «floordiv|keyword.other» 2)>
    «!pair|entity.name.type» = «tuple|support.type»<i1, i1>`,
  "RUN lines": `// «RUN:|keyword.other.lit» mlir-opt «%s|variable» «||keyword.operator» FileCheck`,
  "CHECK lines": `
    // «CHECK-LABEL:|keyword.other.filecheck» %[[«A|variable»:«[a-z0-9]|string.regexp»]] = «{{.*}}|string.regexp» [[«B|variable»]]
    // «TILE:|keyword.other.filecheck» x
    // «fast-NEXT:|keyword.other.filecheck» x
    //« TODO: no check|comment»`,
  "an unclosed CHECK variable": `// CHECK: [[A:${"[a]".repeat(50)} «{{.*}}|string.regexp»`,
  "expected diagnostics": `%a = foo // «expected-error|keyword.other» «@+1|constant.numeric» «{{bad "op}}|string»`,
  chunks: `// «-----|markup.heading»\n// -----// «IR Dump After CSE (cse)|markup.heading» //----- //`,
};
for (const [name, marked] of Object.entries(CASES)) test(name, () => check(marked));

test("a Markdown code block", () =>
  check(
    "```mlir\n«%a|variable» = «x.y|keyword.control» : !t<\n\n«%b|variable»\n```\n«%c|»\n```c\n«%d|»\n```",
    "text.html.markdown",
  ));

test("the word pattern takes a name with its sigil", () => {
  const pattern = new RegExp(read("language-configuration.json").wordPattern, "g");
  const words = ["%a-1", "tf.Add", "%r", "1", "@f", "^bb0", "!tf.x", "#loc2"];
  assert.deepEqual('%a-1 = "tf.Add"(%r#1) @f ^bb0 !tf.x<#loc2>'.match(pattern), words);
});
