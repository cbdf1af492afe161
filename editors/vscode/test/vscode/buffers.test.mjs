// A use after free: its warning, the hint and hover that lead to the buffer, and the lens with the peak.
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { LENS, LINE, NOTICE, PROBLEM, STATUS, workbench } from "./workbench.mjs";

const bench = workbench({
  "buffers.mlir": readFileSync(new URL("../../../../examples/buffers.mlir", import.meta.url), "utf8"),
});

test("a view shows its buffer inline and in hover, and its use after free is a problem", async () => {
  await bench.open("buffers.mlir");
  await bench.see(LINE, /in\s%scratch/);
  await bench.hover(6, 4, /Covers \[3, 0:8\] of %scratch/);
  await bench.page.keyboard.press("Escape");
  await bench.command("View: Focus Problems");
  await bench.see(PROBLEM, "memref.load reads %any after memref.dealloc has freed it");
});

test("the lens gives the peak, and a click goes there", async () => {
  await bench.open("buffers.mlir");
  await bench.click(LENS, /Peak\s128\sbytes/);
  await bench.see(NOTICE, "%scratch 128 bytes");
  await bench.see(STATUS, "Ln 3,");
});
