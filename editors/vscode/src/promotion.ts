// Shows a promotion as a diff, and applies it when the user says so.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient";
import { activeEditor, command, documentOf, fromPosition, toRange } from "./commands";
import { Server } from "./server";
import { showDiff, Snapshots } from "./snapshots";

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
    if (promotion.text === null) throw new Error(`@${promotion.function} has no variable to promote.`);
    const after = previews.add("promoted", promotion.text, { document, promotion });
    await showDiff(document, document.uri, after, `Promote @${promotion.function}`);
  }

  async function apply(): Promise<void> {
    const shown = activePreview();
    const pending = shown && previews.data(shown.uri);
    if (!pending) throw new Error("This preview is out of date. Ask for the promotion again.");
    const { document, promotion } = pending;
    if (document.isClosed || document.version !== promotion.version) {
      throw new Error("The file has changed since this preview. Ask for the promotion again.");
    }
    const edit = new vscode.WorkspaceEdit();
    for (const { range, newText } of promotion.edits) edit.replace(document.uri, toRange(range), newText);
    if (!(await vscode.workspace.applyEdit(edit))) throw new Error("The file cannot be edited.");
    await vscode.window.tabGroups.close(shown.tab);
    await vscode.window.showTextDocument(document);
  }

  async function discard(): Promise<void> {
    const shown = activePreview();
    if (shown) await vscode.window.tabGroups.close(shown.tab);
  }

  return [
    previews,
    command("promote", preview),
    command("applyPromotion", apply),
    command("discardPromotion", discard),
    ...registerButtons(),
  ];
}

/** The tab in front, if it shows a promotion, and the URI of its promoted text. */
function activePreview(): { tab: vscode.Tab; uri: vscode.Uri } | undefined {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  const isPreview = tab?.input instanceof vscode.TabInputTextDiff && tab.input.modified.scheme === SCHEME;
  return isPreview ? { tab, uri: tab.input.modified } : undefined;
}

/** The icons in the diff's title are easily missed, and a notification could not be taken back when it closes. */
function registerButtons(): vscode.Disposable[] {
  const buttons = [
    ["applyPromotion", "check", "Apply Promotion"],
    ["discardPromotion", "discard", "Discard Promotion"],
  ].map(([name, icon, label]) => {
    const button = vscode.window.createStatusBarItem(name, vscode.StatusBarAlignment.Left);
    button.name = label;
    button.text = `$(${icon}) ${label}`;
    button.command = `mlirLens.${name}`;
    button.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    return button;
  });
  const follow = () => buttons.forEach((button) => (activePreview() ? button.show() : button.hide()));
  const { onDidChangeTabs, onDidChangeTabGroups } = vscode.window.tabGroups;
  return [...buttons, onDidChangeTabs(follow), onDidChangeTabGroups(follow)];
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
