// A diagnostic's code links to its entry in a Markdown file. VS Code would open that as source, at its top.
import * as vscode from "vscode";

const COMMAND = "mlirLens.explain";
const pages = new Map<string, vscode.Uri>();

export function linkToExplanation(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  const code = diagnostic.code;
  if (typeof code === "object" && code.target.scheme === "file") {
    const name = String(code.value);
    pages.set(name, code.target);
    const target = vscode.Uri.from({ scheme: "command", path: COMMAND, query: JSON.stringify([name]) });
    diagnostic.code = { value: code.value, target };
  }
  return diagnostic;
}

export function registerExplanations(): vscode.Disposable[] {
  const show = (code: string) =>
    pages.has(code) && vscode.commands.executeCommand("markdown.showPreviewToSide", pages.get(code));
  return [vscode.commands.registerCommand(COMMAND, show)];
}
