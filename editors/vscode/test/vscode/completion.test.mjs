// What typing gives.
import { test } from "node:test";
import { LINE, STATUS, workbench } from "./workbench.mjs";

const bench = workbench({
  "empty.mlir": `func.func @f(%count: i16) {
  "my.stop_all"() : () -> ()

}
`,
});
const CHOICE = ".suggest-widget .monaco-list-row.focused";

async function type(text) {
  await bench.open("empty.mlir");
  await bench.ready();
  await bench.goTo(3, 1);
  await bench.page.keyboard.type(text);
}

for (const name of ["return", "func.return", "scf.yield"]) {
  test(`Enter after ${name} keeps it, and starts a new line`, async () => {
    await type(name);
    await bench.see(CHOICE, new RegExp(`^${name}$`));
    await bench.page.keyboard.press("Enter");
    await bench.see(STATUS, "Ln 4,");
    await bench.see(LINE, new RegExp(`^\\s*${name}$`));
  });
}

for (const [typed, whole] of [
  ["retu", "return"],
  ["my.use %co", "%count"],
]) {
  test(`Enter completes ${typed}`, async () => {
    await type(typed);
    await bench.see(CHOICE, new RegExp(`^${whole}`));
    await bench.page.keyboard.press("Enter");
    await bench.see(LINE, new RegExp(`(^|\\s)${whole}$`));
  });
}

test("a type is not replaced by a longer one", async () => {
  await type("%0 = my.op : i1");
  await bench.page.keyboard.press("Control+Space");
  await bench.see(CHOICE, /^i1(?!\d)/);
  await bench.page.keyboard.press("Enter");
  // In a list that was asked for, Enter takes the choice and starts no line.
  await bench.page.keyboard.type(" // typed");
  await bench.see(LINE, "typed");
  await bench.see(LINE, /my\.op.*i1(?!\d)/);
});
