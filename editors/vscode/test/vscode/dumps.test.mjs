// Pass logs.
import { test } from "node:test";
import { LENS, workbench } from "./workbench.mjs";

const constant = (name, value) => `func.func @${name}() {\n  %c = arith.constant ${value} : i32\n  return\n}\n`;
const bench = workbench({
  "passes.mlir": ["One", "Two"]
    .map((pass, n) => `// -----// IR Dump After ${pass} //----- //\n${constant("f", 40 + n)}`)
    .join(""),
});

test("a dump is compared with the one before", async () => {
  await bench.click(".explorer-item", "passes.mlir");
  await bench.click(LENS, "Compare");
  await bench.see(".tab.active", "One ↔ Two");
  await bench.see(".monaco-diff-editor .original .view-line", "40");
  await bench.see(".monaco-diff-editor .modified .view-line", "41");
  await bench.see(".tab", "passes.mlir");
});
