// What a user sees after installing the .vsix. Build it first, with `npm run package`.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { Workbench } from "./workbench.mjs";

const COUNTER = readFileSync(new URL("../../../examples/counter.mlir", import.meta.url), "utf8");
const constant = (name, value) => `func.func @${name}() {\n  %c = arith.constant ${value} : i32\n  return\n}\n`;
const FILES = {
  "counter.mlir": COUNTER,
  "copy.mlir": COUNTER,
  "broken.mlir": '"my.op"(%nowhere) : (i32) -> ()',
  "refused.mlir": COUNTER.replace("@main", "@step").replace("tf.AssignVariableOp", "my.unknown"),
  "it's a test.mlir": `// RUN: mlir-lens opt -split-input-file %s | grep -c func.func\n${constant("a", 1)}// -----\n${constant("b", 2)}`,
  "slow.mlir": `// RUN: mlir-lens opt -split-input-file %s | grep -c ^func | sed 's/^/found /' && sleep 60\n${constant("a", 1)}// -----\n${constant("b", 2)}`,
  "passes.mlir": ["One", "Two"]
    .map((pass, n) => `// -----// IR Dump After ${pass} //----- //\n${constant("f", 40 + n)}`)
    .join(""),
  "model.mlirbc": "ML\xefR\0",
  // Stands in for mlir-opt, and leaves a trace.
  "bin/my-opt": `#!/bin/sh
    touch "$0.ran"
    if [ "$1" = --split-input-file ]; then echo '<stdin>:3:11: error: the verifier objects' >&2; exit 1; fi
    echo 'module @from_bytecode {}'`,
  ".vscode/settings.json": JSON.stringify({ "mlirLens.opt.path": "bin/my-opt" }),
};
const PROBLEM = ".markers-panel .monaco-list-row";
const LENS = ".codelens-decoration a";
const NOTICE = ".notification-list-item";

async function quickFix(bench) {
  await bench.goTo(4, 5);
  await bench.page.keyboard.press("Control+.");
  await bench.see(".action-widget .monaco-list-row.focused", "Promote resources to arguments");
  await bench.page.keyboard.press("Enter");
}

describe("in a trusted workspace", () => {
  let bench;
  before(async () => (bench = await Workbench.start({ files: FILES })));
  after(() => bench?.stop());
  afterEach((t) => bench.reset(t.name));

  test("the alias diagnostic is shown, and obeys its setting", async () => {
    await bench.open("counter.mlir");
    await bench.command("View: Focus Problems");
    const problem = await bench.see(PROBLEM, /alias-/);
    bench.configure({ "mlirLens.diagnostics.alias": "off" });
    await problem.waitFor({ state: "hidden" });
    bench.configure({});
    await problem.waitFor();
  });

  test("a diagnostic's code opens the manual at its entry", async () => {
    await bench.open("broken.mlir");
    await bench.command("View: Focus Problems");
    await bench.click(`${PROBLEM} a`, "value-undefined");
    const heading = bench.webview.locator("#value-undefined");
    await bench.until(() => heading.evaluate((element) => Math.abs(element.getBoundingClientRect().top) < 50));
  });

  test("an inlay hint and a hover", async () => {
    await bench.open("counter.mlir");
    await bench.see(".view-line", /batch\[0\]\s\+\sextra\[0\]/);
    await bench.goTo(6, 5);
    await bench.command("Show or Focus Hover");
    await bench.see(".monaco-hover", /%again[^]*%steps/);
  });

  test("the quick-fix is one undo step", async () => {
    await bench.open("counter.mlir");
    await bench.see(LENS, "Promote");
    await quickFix(bench);
    await bench.gone(".view-line", "VarHandleOp");
    await bench.page.keyboard.press("Control+z");
    await bench.gone(".tab.dirty", "counter.mlir");
  });

  test("the lens previews a promotion, and applies it", async () => {
    await bench.open("copy.mlir");
    await bench.click(LENS, "Promote");
    await bench.see(".tab.active", "Promote @main");
    await bench.click(`${NOTICE} .monaco-button`, "Apply");
    await bench.gone(".tab", "Promote @main");
    await bench.command("File: Save All");
    await bench.until(() => bench.read("copy.mlir").includes("tf.aliasing_output"));
  });

  test("a refused promotion says why, from the quick-fix and from the lens", async () => {
    await bench.open("refused.mlir");
    await bench.see(LENS, "Promote");
    await quickFix(bench);
    await bench.see(NOTICE, /Line 12.*my\.unknown/);
    await bench.click(LENS, "Promote");
    await bench.click(".quick-input-list .monaco-list-row", "my.unknown");
    await bench.see(".statusbar-item", "Ln 12,");
  });

  test("the graph has shapes, goes to a line, and follows edits", async () => {
    await bench.open("counter.mlir");
    await bench.goTo(17, 5);
    await bench.command("Draw the Slice");
    const see = (selector, hasText) => bench.webview.locator(selector, { hasText }).first();
    await see(".shape", "batch[0] + extra[0]").waitFor();
    await see(".node", "tf.ConcatV2").click();
    await bench.see(".statusbar-item", "Ln 15,");
    await bench.goTo(1, 1);
    await bench.page.keyboard.press("Enter");
    await see(".node.start", /%scaled.*line 18/).waitFor();
    await bench.page.keyboard.press("Control+z");
    await see(".node.start", /%scaled.*line 17/).waitFor();

    await bench.goTo(4, 5);
    await bench.command("Draw This Variable");
    await see(".node.write", "tf.AssignVariableOp").waitFor();
  });

  test("a slice is listed", async () => {
    await bench.open("counter.mlir");
    await bench.goTo(9, 5);
    await bench.command("List What Depends on This Value");
    await bench.see(".peekview-title", "(2)");
  });

  test("a RUN line runs on the file, and on one chunk", async () => {
    await bench.open("it's a test.mlir");
    await bench.click(LENS, "Run this file");
    await bench.see(".xterm-rows", /func\.func\s*2\s*PASS/);
    await bench.click(LENS, "Run this chunk");
    await bench.see(".xterm-rows", /func\.func\s*1\s*PASS/);
  });

  test("a RUN line runs while an earlier run goes on", async () => {
    await bench.open("slow.mlir");
    await bench.click(LENS, "Run this file");
    await bench.see(".xterm-rows", /found\s2/);
    await bench.click(LENS, "Run this chunk");
    await bench.see(".xterm-rows", /found\s1/);
  });

  test("a dump is compared with the one before", async () => {
    await bench.open("passes.mlir");
    await bench.click(LENS, "Compare");
    await bench.see(".tab.active", "One ↔ Two");
    await bench.see(".monaco-diff-editor .original .view-line", "40");
    await bench.see(".monaco-diff-editor .modified .view-line", "41");
  });

  test("the user's tool verifies on save, and shows bytecode", async () => {
    await bench.open("counter.mlir");
    await bench.see(LENS, "Promote");
    await bench.page.keyboard.press("Control+s");
    await bench.command("View: Focus Problems");
    await bench.see(PROBLEM, "my-opt: the verifier objects");
    await bench.click(".explorer-item", "model.mlirbc");
    await bench.see(".view-line", "@from_bytecode");
  });

  test("a Python that is too old is explained, and the server comes back", async () => {
    await bench.open("counter.mlir");
    bench.write("bin/old-python", `#!/bin/sh\necho '[9, "old"]'`);
    bench.configure({ "mlirLens.python.path": "bin/old-python" });
    await bench.see(NOTICE, /needs Python 3\.11 or later, and .* is Python 3\.9/);
    await bench.see('.statusbar-item[aria-label*="MLIR Lens is stopped"]', "MLIR Lens");
    bench.configure({});
    await bench.click('.statusbar-item[aria-label*="MLIR Lens is running"]', "MLIR Lens");
    await bench.click(".quick-input-list .monaco-list-row", "Restart");
    await bench.see(LENS, "Promote");
    await bench.command("MLIR Lens: Show the Log");
    await bench.see(".output-view .view-line", "Starting");
  });
});

test("an untrusted workspace is analysed, but nothing of it runs", async (t) => {
  const own = { "mlirLens.server.path": "bin/my-opt", "mlirLens.opt.path": "bin/my-opt" };
  const bench = await Workbench.start({
    files: { ...FILES, ".vscode/settings.json": JSON.stringify(own) },
    settings: { "mlirLens.python.path": "bin/my-opt" },
    asksForTrust: true,
  });
  t.after(() => bench.stop());
  await bench.open("it's a test.mlir");
  await bench.see(LENS, "Run this file");
  await bench.page.keyboard.press("Control+s");
  await bench.click(LENS, "Run this file");
  await bench.see(NOTICE, "RUN lines run only in a trusted workspace");
  await bench.click(".explorer-item", "model.mlirbc");
  await bench.see(NOTICE, "bytecode only in a trusted workspace");
  assert.equal(existsSync(join(bench.folder, "bin/my-opt.ran")), false);
});
