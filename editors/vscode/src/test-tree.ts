// Keeps the Testing view's tree up to date: each file with a RUN line, and under it the chunks that it is split into.
import * as vscode from "vscode";
import { Server } from "./server";

type Found = { line: number; chunks: { name: string; line: number; end: number }[] } | null;

const FILES = "**/*.{mlir,ttir,ttgir}";
const RUN_LINE = /\/\/.*\bRUN:/;
/** A larger file is a dump. It is looked at only while it is open. */
const LARGEST = 4_000_000;
const PAUSE_MS = 500;

export class TestTree implements vscode.Disposable {
  private readonly listeners: vscode.Disposable[];
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly server: Server,
  ) {
    controller.resolveHandler = (item) => (item ? this.update(item.uri!) : this.discover());
    controller.refreshHandler = () => this.discover();
    const watcher = vscode.workspace.createFileSystemWatcher(FILES);
    this.listeners = [
      watcher,
      watcher.onDidCreate((uri) => this.notice(uri)),
      watcher.onDidChange((uri) => this.notice(uri)),
      watcher.onDidDelete((uri) => controller.items.delete(uri.toString())),
      vscode.workspace.onDidOpenTextDocument((document) => this.updateSoon(document)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        // An edit to a dump must cost nothing here.
        const lines = contentChanges.map(({ range, text }) => text + lineText(document, range.start.line));
        if (controller.items.get(document.uri.toString()) || lines.some((line) => line.includes("RUN:"))) {
          this.updateSoon(document);
        }
      }),
    ];
    for (const document of vscode.workspace.textDocuments) this.updateSoon(document);
  }

  /** Asks the server for a file's chunks. */
  async update(uri: vscode.Uri): Promise<void> {
    const found = await this.server.execute<Found>("tests", uri.toString());
    if (!found) return this.controller.items.delete(uri.toString());
    const file = this.fileItem(uri);
    const counts = new Map<string, number>();
    const chunks = found.chunks.map(({ name, line, end }) => {
      // By name, so that a chunk keeps its result while others come and go.
      counts.set(name, (counts.get(name) ?? 0) + 1);
      const id = `${name} ${counts.get(name)}`;
      const item = file.children.get(id) ?? this.controller.createTestItem(id, name, uri);
      item.range = new vscode.Range(line, 0, end, 0);
      return item;
    });
    file.range = new vscode.Range(found.line, 0, found.line, 0);
    file.children.replace(chunks);
    file.canResolveChildren = chunks.length > 0;
  }

  dispose(): void {
    for (const each of this.listeners) each.dispose();
    for (const timer of this.timers.values()) clearTimeout(timer);
  }

  async discover(): Promise<void> {
    for (const uri of await vscode.workspace.findFiles(FILES, "**/node_modules/**")) await this.notice(uri);
  }

  /** A file's chunks are left until they are asked for, as a project has thousands of tests. */
  private async notice(uri: vscode.Uri): Promise<void> {
    if (vscode.workspace.textDocuments.some((each) => each.uri.toString() === uri.toString())) return;
    try {
      const { fs } = vscode.workspace;
      const isTest = (await fs.stat(uri)).size <= LARGEST && RUN_LINE.test(String(await fs.readFile(uri)));
      if (!isTest) this.controller.items.delete(uri.toString());
      else if (this.fileItem(uri).children.size) await this.update(uri);
    } catch {
      this.controller.items.delete(uri.toString()); // It went away, or cannot be read.
    }
  }

  private updateSoon({ uri, languageId }: vscode.TextDocument): void {
    if (languageId !== "mlir" || uri.scheme !== "file") return;
    const key = uri.toString();
    clearTimeout(this.timers.get(key));
    const update = () => {
      this.timers.delete(key);
      this.update(uri).catch((error: Error) => this.server.log.warn(error.message));
    };
    this.timers.set(key, setTimeout(update, PAUSE_MS));
  }

  private fileItem(uri: vscode.Uri): vscode.TestItem {
    let item = this.controller.items.get(uri.toString());
    if (!item) {
      item = this.controller.createTestItem(uri.toString(), vscode.workspace.asRelativePath(uri), uri);
      item.canResolveChildren = true;
      this.controller.items.add(item);
    }
    return item;
  }
}

function lineText(document: vscode.TextDocument, line: number): string {
  return line < document.lineCount ? document.lineAt(line).text : "";
}
