// Asks for a test, and runs `mlir-lens reduce` with it on the file in front.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { activeEditor, asText, command } from "./commands";
import { Server } from "./server";
import { program, quote, requireTrust, resolvePath, searchPath } from "./settings";

// `1,319 lines to 12 after 40 tries; dropping ops`
const PROGRESS = /^[\d,]+ lines to [\d,]+ after /;
const STOPPED = 130;

export function registerReduce(server: Server, answers: vscode.Memento): vscode.Disposable[] {
  const running = new Set<() => void>();

  async function ask(key: string, prompt: string, usual: string): Promise<string | undefined> {
    const value = answers.get(`reduce.${key}`, usual);
    const answer = await vscode.window.showInputBox({ title: "Reduce", prompt, value, ignoreFocusOut: true });
    if (answer) await answers.update(`reduce.${key}`, answer);
    return answer || undefined;
  }

  /** The arguments that say what to keep, as shell words. */
  async function askForTest(): Promise<string | undefined> {
    const [tool, script] = ["While a tool prints a message, or crashes", "While a script exits with 0"];
    const kind = await vscode.window.showQuickPick([tool, script], { title: "Reduce", placeHolder: "Keep shrinking…" });
    if (kind === script) {
      const file = await ask("script", "The script. It is given each candidate's path", "");
      return file && `--test=${quote(resolvePath(file))}`;
    }
    const usual = `${path.basename(program("opt.path")) || "mlir-opt"} --canonicalize`;
    const words = kind && (await ask("tool", "The tool and its arguments. The candidate's path comes last", usual));
    const pattern = words && (await ask("pattern", "A regular expression for what it must print", "crashed"));
    return pattern && `--match=${quote(pattern)} -- ${words}`;
  }

  /** Returns the exit status, and all that was said besides progress. */
  function run(words: string, cwd: string, title: string): Thenable<{ status: number | null; said: string[] }> {
    const where = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    return vscode.window.withProgress(where, async (progress, token) => {
      const line = `exec ${server.command.map(quote).join(" ")} reduce --progress ${words}`;
      const env = { ...process.env, PATH: searchPath() };
      const child = spawn("bash", ["-c", line], { cwd, env, stdio: ["ignore", "ignore", "pipe"], windowsHide: true });
      const stop = () => void child.kill("SIGTERM");
      const said: string[] = [];
      running.add(stop);
      token.onCancellationRequested(stop);
      createInterface(child.stderr).on("line", (text) =>
        PROGRESS.test(text) ? progress.report({ message: text }) : said.push(text),
      );
      const [status] = await once(child, "close").finally(() => running.delete(stop));
      return { status: status ?? (token.isCancellationRequested ? STOPPED : null), said };
    });
  }

  async function reduce(): Promise<void> {
    if (!requireTrust("Reducing runs your test")) return;
    const { document } = activeEditor();
    const test = await askForTest();
    if (!test) return;
    await server.running();
    const scratch = await mkdtemp(path.join(tmpdir(), "mlir-lens-"));
    try {
      // A copy has what is not saved yet, and stays as it is while the user goes on working.
      const isOnDisk = document.uri.scheme === "file";
      const name = isOnDisk ? path.basename(document.fileName) : "untitled.mlir";
      const input = path.join(scratch, name);
      await writeFile(input, document.getText());
      const output = unusedName(isOnDisk ? document.fileName : input);
      const cwd = vscode.workspace.getWorkspaceFolder(document.uri)?.uri.fsPath ?? resolvePath(".");
      const { status, said } = await run(
        `${quote(input)} -o ${quote(output)} ${test}`,
        cwd,
        asText(`Reducing ${name}`),
      );
      for (const line of said) server.log.info(line);
      if (status !== 0 && status !== STOPPED) return void explainFailure(said);
      if (!existsSync(output)) return;
      const result = isOnDisk
        ? await vscode.workspace.openTextDocument(output)
        : await vscode.workspace.openTextDocument({ language: "mlir", content: await readFile(output, "utf8") });
      await vscode.window.showTextDocument(result, { preview: false });
      if (said.length) void vscode.window.showInformationMessage(asText(said[said.length - 1]));
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  async function explainFailure(said: string[]): Promise<void> {
    const reason = said[0]?.replace(/^mlir-lens: /, "") ?? "Reducing failed";
    if (await vscode.window.showWarningMessage(asText(reason), "Show Output")) server.log.show();
  }

  return [command("reduce", reduce), { dispose: () => running.forEach((stop) => stop()) }];
}

/** `model.reduced.mlir` beside `model.mlir`, or `model.reduced2.mlir` if that is taken. */
function unusedName(source: string): string {
  const { dir, name, ext } = path.parse(source);
  for (let number = 1; ; number++) {
    const found = path.join(dir, `${name}.reduced${number > 1 ? number : ""}${ext}`);
    if (!existsSync(found)) return found;
  }
}
