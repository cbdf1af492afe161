import * as vscode from "vscode";
import * as lsp from "vscode-languageclient";

/** Registers a command whose failure is shown as its own message. */
export function command(name: string, run: (...args: any[]) => Promise<unknown>): vscode.Disposable {
  return vscode.commands.registerCommand(`mlirLens.${name}`, (...args) =>
    run(...args).catch((error: Error) => void vscode.window.showWarningMessage(asText(error.message))),
  );
}

/** A notification makes a link, even to a command, of `[text](target)`. Messages quote the user's file. */
export function asText(message: string): string {
  return message.replaceAll("](", "]\u200b(");
}

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "mlir") throw new Error("Put the cursor in an MLIR file first.");
  return editor;
}

/** The document that a lens names, or else the one that the cursor is in. */
export async function documentOf(uri: unknown): Promise<vscode.TextDocument> {
  return typeof uri === "string" ? vscode.workspace.openTextDocument(vscode.Uri.parse(uri)) : activeEditor().document;
}

export function toRange({ start, end }: lsp.Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function fromPosition({ line, character }: vscode.Position): lsp.Position {
  return { line, character };
}
