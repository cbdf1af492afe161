// Compares two dumps of a pass log.
import * as vscode from "vscode";
import { command, documentOf } from "./commands";
import { showDiff, Snapshots } from "./snapshots";

type Dump = { title: string; start: number; end: number };

export function registerDumps(): vscode.Disposable[] {
  const snapshots = new Snapshots("mlir-lens-dump");
  const compare = async (uri: string, ...dumps: [Dump, Dump]) => {
    const log = await documentOf(uri);
    const [before, after] = dumps.map(({ start, end }) =>
      snapshots.add("dump", log.getText(new vscode.Range(start, 0, end, 0)).trimEnd() + "\n", undefined),
    );
    await showDiff(log, before, after, `${dumps[0].title} ↔ ${dumps[1].title}`);
  };
  return [snapshots, command("compareDumps", compare)];
}
