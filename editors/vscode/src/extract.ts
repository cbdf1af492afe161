// Opens some ops, or a value's backward slice, as a new file.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient";
import { activeEditor, command, fromPosition } from "./commands";
import { Server } from "./server";

export function registerExtract(server: Server): vscode.Disposable[] {
  async function open(uri: string, range: lsp.Range, isSlice: boolean): Promise<void> {
    const content = await server.execute<string>("extraction", uri, range, isSlice);
    const document = await vscode.workspace.openTextDocument({ language: "mlir", content });
    await vscode.window.showTextDocument(document, { preview: false });
  }

  function atCursor(isSlice: boolean): Promise<void> {
    const { document, selection } = activeEditor();
    const range = { start: fromPosition(selection.start), end: fromPosition(selection.end) };
    return open(document.uri.toString(), range, isSlice);
  }

  return [
    // A code action says what to extract. The palette and the menu do not.
    command("extract", async (uri, range, isSlice) =>
      typeof uri === "string" ? open(uri, range, isSlice) : atCursor(false),
    ),
    command("extractSlice", async () => atCursor(true)),
  ];
}
