// Writes CHECK lines from what the RUN lines print, after a preview.
import * as path from "node:path";
import * as vscode from "vscode";
import { activeEditor, command, documentOf } from "./commands";
import { Previews, Proposal } from "./previews";
import { Server } from "./server";
import { requireTrust } from "./settings";

export function registerChecks(server: Server): vscode.Disposable[] {
  const previews = new Previews("Checks", "mlir-lens-checks");

  /** `line` is one of the chunk's, or null for all chunks. */
  async function preview(document: vscode.TextDocument, line: number | null): Promise<void> {
    if (!requireTrust("RUN lines run")) return;
    const proposal = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Running the RUN lines", cancellable: true },
      (_, token) => server.executeUnlessCancelled<Proposal>(token, "checks", document.uri.toString(), line),
    );
    if (!proposal) return;
    if (proposal.text === null || proposal.text === document.getText()) {
      return void vscode.window.showInformationMessage("The CHECK lines are up to date.");
    }
    await previews.show(document, proposal, `CHECK lines for ${path.basename(document.fileName)}`);
  }

  return [
    previews,
    command("writeChecks", async (uri?: unknown, line?: unknown) =>
      preview(await documentOf(uri), typeof line === "number" ? line : activeEditor().selection.active.line),
    ),
    command("writeAllChecks", async () => preview(activeEditor().document, null)),
  ];
}
