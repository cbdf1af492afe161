// Shows a promotion as a diff, and applies it when the user says so.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient";
import { activeEditor, asText, command, documentOf, fromPosition, toRange } from "./commands";
import { Server } from "./server";
import { Snapshots } from "./snapshots";

type Promotion = {
  function: string;
  version: number;
  edits: lsp.TextEdit[];
  text: string | null;
  refusals: { range: lsp.Range; message: string }[];
};

const SCHEME = "mlir-lens-promoted";

export function registerPromotion(server: Server): vscode.Disposable[] {
  const previews = new Snapshots<{ document: vscode.TextDocument; promotion: Promotion }>(SCHEME);

  async function preview(uri?: string, position?: lsp.Position): Promise<void> {
    const document = await documentOf(uri);
    const at = position ?? fromPosition(activeEditor().selection.active);
    const promotion = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Promoting resources" },
      () => server.execute<Promotion | null>("promotion", document.uri.toString(), at),
    );
    if (!promotion) throw new Error("Put the cursor in a function first.");
    if (promotion.refusals.length) return showRefusals(document, promotion);
    if (promotion.text === null) throw new Error(`@${promotion.function} has no resources to promote.`);
    const after = previews.add("promoted", promotion.text, { document, promotion });
    await vscode.commands.executeCommand("vscode.diff", document.uri, after, `Promote @${promotion.function}`);
    // The tick in the diff's title does the same, but is easily missed.
    const question = asText(`Apply this promotion of @${promotion.function}?`);
    const choice = await vscode.window.showInformationMessage(question, "Apply", "Discard");
    if (choice) await (choice === "Apply" ? apply(after) : closePreview(after));
  }

  async function apply(uri = vscode.window.activeTextEditor?.document.uri): Promise<void> {
    const pending = uri && previews.data(uri);
    if (!pending) throw new Error("This preview is out of date. Ask for the promotion again.");
    const { document, promotion } = pending;
    if (document.isClosed || document.version !== promotion.version) {
      throw new Error("The file has changed since this preview. Ask for the promotion again.");
    }
    const edit = new vscode.WorkspaceEdit();
    for (const { range, newText } of promotion.edits) edit.replace(document.uri, toRange(range), newText);
    if (!(await vscode.workspace.applyEdit(edit))) throw new Error("The file cannot be edited.");
    await vscode.window.showTextDocument(document);
    await closePreview(uri);
  }

  async function closePreview(uri: vscode.Uri): Promise<void> {
    const isPreview = ({ input }: vscode.Tab) =>
      input instanceof vscode.TabInputTextDiff && input.modified.toString() === uri.toString();
    await vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap((group) => group.tabs.filter(isPreview)));
  }

  return [previews, command("promote", preview), command("applyPromotion", apply)];
}

async function showRefusals(document: vscode.TextDocument, { function: name, refusals }: Promotion): Promise<void> {
  const items = refusals.map(({ range, message }) => ({
    label: `Line ${range.start.line + 1}`,
    detail: message,
    range: toRange(range),
  }));
  const title = `@${name} cannot be promoted. Pick a reason to go to its op`;
  const choice = await vscode.window.showQuickPick(items, { title, matchOnDetail: true });
  if (choice) await vscode.window.showTextDocument(document, { selection: choice.range });
}
