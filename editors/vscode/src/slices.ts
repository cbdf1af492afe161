// Lists slices in the peek view. The server gives them as a type hierarchy.
import * as vscode from "vscode";
import { activeEditor, command } from "./commands";

export function registerSlices(): vscode.Disposable[] {
  return [
    command("listDependencies", () => list("vscode.provideSupertypes", (name) => `${name} depends on nothing.`)),
    command("listDependents", () => list("vscode.provideSubtypes", (name) => `Nothing depends on ${name}.`)),
  ];
}

async function list(direction: string, none: (name: string) => string): Promise<void> {
  const ask = vscode.commands.executeCommand<vscode.TypeHierarchyItem[]>;
  const { document, selection } = activeEditor();
  const [start] = await ask("vscode.prepareTypeHierarchy", document.uri, selection.active);
  if (!start) throw new Error("Put the cursor on a value or an op first.");
  const places = (await ask(direction, start)).map((item) => new vscode.Location(item.uri, item.range));
  if (!places.length) throw new Error(none(start.name));
  await vscode.commands.executeCommand("editor.action.peekLocations", document.uri, selection.active, places, "peek");
}
