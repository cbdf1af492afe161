// The graph panel's side in the extension: it asks the server, follows edits, and goes to lines.
import * as vscode from "vscode";
import { activeEditor, command, fromPosition, toRange } from "./commands";
import { FromPanel, Graph, ToPanel, View } from "./messages";
import { Server } from "./server";

// Nodes in each direction. Beyond the most, the layout takes seconds and the picture says nothing.
const FIRST_LIMIT = 6;
const MOST = 200;
const REDRAW_DELAY = 300;

type Subject = { document: vscode.TextDocument; column?: vscode.ViewColumn; offset: number; view: View; limit: number };

export function registerGraph(server: Server, extension: vscode.Uri): vscode.Disposable[] {
  let panel: GraphPanel | undefined;
  const show = async (view: View) => {
    const { document, selection, viewColumn } = activeEditor();
    const subject = {
      document,
      column: viewColumn,
      offset: document.offsetAt(selection.active),
      view,
      limit: FIRST_LIMIT,
    };
    if (panel) return panel.show(subject);
    panel = new GraphPanel(server, extension, subject, () => (panel = undefined));
  };
  return [command("showGraph", () => show("both")), command("showVariable", () => show("variable"))];
}

class GraphPanel {
  private readonly panel: vscode.WebviewPanel;
  private timer?: NodeJS.Timeout;
  private requests = 0;

  constructor(
    private readonly server: Server,
    extension: vscode.Uri,
    private subject: Subject,
    onClose: () => void,
  ) {
    const dist = vscode.Uri.joinPath(extension, "dist");
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, localResourceRoots: [dist] };
    this.panel = vscode.window.createWebviewPanel("mlirLens.graph", "Graph", place, options);
    this.panel.webview.html = page(this.panel.webview, dist);
    this.panel.webview.onDidReceiveMessage((message: FromPanel) => this.receive(message));
    const edits = vscode.workspace.onDidChangeTextDocument((event) => this.follow(event));
    this.panel.onDidDispose(() => {
      edits.dispose();
      clearTimeout(this.timer);
      this.requests++;
      onClose();
    });
  }

  show(subject: Subject): Promise<void> {
    this.panel.reveal(undefined, true);
    return this.draw(subject);
  }

  private async receive(message: FromPanel): Promise<unknown> {
    const { document, column, limit } = this.subject;
    switch (message.kind) {
      case "ready":
        return this.draw();
      case "more":
        return this.draw({ limit: Math.min(2 * limit, MOST) });
      case "view":
        return this.draw({ view: message.view });
      case "centre":
        return this.draw({ offset: document.offsetAt(toRange(message.node.range).start) });
      case "reveal":
        return vscode.window.showTextDocument(document, { viewColumn: column, selection: toRange(message.node.range) });
    }
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document !== this.subject.document || !contentChanges.length) return;
    for (const { rangeOffset, rangeLength, text } of contentChanges) {
      if (rangeOffset + rangeLength <= this.subject.offset) this.subject.offset += text.length - rangeLength;
      else this.subject.offset = Math.min(this.subject.offset, rangeOffset + text.length);
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.draw({}, true), REDRAW_DELAY);
  }

  private async draw(changes: Partial<Subject> = {}, keepsPlace = false): Promise<void> {
    const { document, offset, view, limit } = Object.assign(this.subject, changes);
    const request = ++this.requests;
    const message: ToPanel = await this.server
      .execute<Graph | null>("graph", document.uri.toString(), fromPosition(document.positionAt(offset)), view, limit)
      .then((graph) =>
        graph
          ? { graph, canGrow: limit < MOST, keepsPlace }
          : { notice: "Put the cursor on a value or an op, and draw the graph again." },
      )
      .catch((error: Error) => ({ notice: error.message }));
    if (request !== this.requests) return;
    this.panel.title = "graph" in message ? message.graph.title : "Graph";
    await this.panel.webview.postMessage(message);
  }
}

function page(webview: vscode.Webview, dist: vscode.Uri): string {
  const file = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name));
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${file("panel.css")}">
  </head>
  <body>
    <header>
      <span id="views">
        <button data-view="both">Both ways</button>
        <button data-view="backward">Depends on</button>
        <button data-view="forward">Flows into</button>
        <button data-view="variable">Variable</button>
      </span>
      <button id="more" hidden>Show more</button>
      <span id="zoom">
        <button id="out" aria-label="Zoom out">−</button>
        <button id="fit">Fit</button>
        <button id="in" aria-label="Zoom in">+</button>
      </span>
    </header>
    <main></main>
    <footer>Drawing…</footer>
    <script src="${file("panel.js")}"></script>
  </body>
</html>`;
}
