// The Problems panel, inlay hints and hover.
import { test } from "node:test";
import { COUNTER, LINE, PROBLEM, workbench } from "./workbench.mjs";

const bench = workbench({
  "counter.mlir": COUNTER,
  "reshape.mlir": `func.func @main(%x: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %sizes = "tf.Const"() {value = dense<[4, 5]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.Reshape"(%x, %sizes) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}`,
  "either.mlir": `!handle = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%a: !handle, %b: !handle, %flag: i1, %x: tensor<f32>) {
  %either = scf.if %flag -> !handle { scf.yield %a : !handle } else { scf.yield %b : !handle }
  "tf.AssignVariableOp"(%a, %x) : (!handle, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%either, %x) : (!handle, tensor<f32>) -> ()
  return
}`,
  "broken.mlir": '"my.op"(%nowhere) : (i32) -> ()',
});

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
  await bench.see(LINE, /batch\[0\]\s\+\sextra\[0\]/);
  await bench.hover(6, 5, /%again[^]*%steps/);
});

test("a mismatch says what a shape tensor holds", async () => {
  await bench.open("reshape.mlir");
  await bench.command("View: Focus Problems");
  await bench.see(PROBLEM, "%sizes holds [4, 5]");
});

test("hover tells the writes that must reach a variable from those that may", async () => {
  await bench.open("either.mlir");
  await bench.hover(2, 18, /Writes line 4\s*May write tf.AssignVariableOp on line 5/);
});
