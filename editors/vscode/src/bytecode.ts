// Shows a .mlirbc file as read-only text, which the user's own opt tool prints.
import * as vscode from "vscode";
import { asText } from "./commands";
import { BYTECODE_SCHEME, Server } from "./server";
import { requireTrust } from "./settings";

export function registerBytecode(server: Server): vscode.Disposable[] {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  const texts: vscode.TextDocumentContentProvider = {
    onDidChange: changes.event,
    provideTextDocumentContent: (uri) => server.execute("bytecode", uri.query),
  };

  // A binary file can only be claimed by a custom editor, which at once hands over to a text editor.
  const editor: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose() {} }),
    resolveCustomEditor({ uri }, panel) {
      void show(uri, panel.viewColumn).finally(() => panel.dispose());
    },
  };

  async function show(file: vscode.Uri, viewColumn?: vscode.ViewColumn): Promise<void> {
    if (!requireTrust("Your opt tool shows bytecode")) return;
    const uri = file.with({ scheme: BYTECODE_SCHEME, path: `${file.path}.mlir`, query: file.toString() });
    try {
      changes.fire(uri); // VS Code may still hold the text of an earlier build.
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(uri), {
        viewColumn,
        preview: false,
      });
    } catch (error) {
      const reason = (error as Error).message.replace(/^.*?Detail: /, "");
      void vscode.window
        .showWarningMessage(asText(reason), "Open Setting")
        .then((choice) => choice && vscode.commands.executeCommand("workbench.action.openSettings", "mlirLens.opt"));
    }
  }

  return [
    changes,
    vscode.workspace.registerTextDocumentContentProvider(BYTECODE_SCHEME, texts),
    vscode.window.registerCustomEditorProvider("mlirLens.bytecode", editor),
  ];
}
