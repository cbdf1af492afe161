// The status bar item, and the commands behind it.
import * as vscode from "vscode";
import { Server, Status } from "./server";
import { SECTION } from "./settings";

const ICONS: Record<Status["state"], string> = { starting: "loading~spin", running: "check", stopped: "error" };
const MENU = [
  { label: "$(debug-restart) Restart the Server", command: ["mlirLens.restart"] },
  { label: "$(output) Show the Log", command: ["mlirLens.showLog"] },
  { label: "$(gear) Open Settings", command: ["workbench.action.openSettings", `${SECTION}.`] },
];

export function registerStatus(server: Server): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 99);
  item.name = "MLIR Lens";
  item.command = "mlirLens.showMenu";
  const follow = () => (vscode.window.activeTextEditor?.document.languageId === "mlir" ? item.show() : item.hide());
  follow();
  return [
    item,
    vscode.window.onDidChangeActiveTextEditor(follow),
    // A change of language closes the document and opens it again.
    vscode.workspace.onDidOpenTextDocument(follow),
    server.onStatus(({ state, detail }) => {
      item.text = `$(${ICONS[state]}) MLIR Lens`;
      item.tooltip = detail;
      item.accessibilityInformation = { label: `MLIR Lens is ${state}` };
      item.backgroundColor = state === "stopped" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    }),
    vscode.commands.registerCommand("mlirLens.restart", () => server.restart()),
    vscode.commands.registerCommand("mlirLens.showLog", () => server.log.show()),
    vscode.commands.registerCommand("mlirLens.showMenu", async () => {
      const choice = await vscode.window.showQuickPick(MENU, { title: String(item.tooltip) });
      if (choice) await vscode.commands.executeCommand(choice.command[0], ...choice.command.slice(1));
    }),
  ];
}
