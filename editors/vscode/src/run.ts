// Runs a lit test's RUN lines in a terminal. Only a click, or the command, gets here.
import { rmSync } from "node:fs";
import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { command, documentOf } from "./commands";
import { Server } from "./server";
import { quote, requireTrust, searchPath, setting } from "./settings";
import { Terminals } from "./terminals";

type Script = { script: string; text: string | null };

export function registerRun(server: Server): vscode.Disposable[] {
  const terminals = new Terminals();
  let temporary: string | undefined;

  async function run(uri?: string, line?: number): Promise<void> {
    if (!requireTrust("RUN lines run")) return;
    const document = await documentOf(uri);
    const substitutions = setting("run.substitutions", {});
    const found = await server.execute<Script | null>(
      "runScript",
      document.uri.toString(),
      line ?? null,
      substitutions,
    );
    if (!found) throw new Error("This file has no RUN line.");

    // What a run leaves in %t stays, for the user to look at, until the window closes.
    temporary ??= await mkdtemp(path.join(tmpdir(), "mlir-lens-"));
    const scratch = await mkdtemp(path.join(temporary, "run-"));
    const isOnDisk = document.uri.scheme === "file";
    const name = path.basename(document.fileName);
    const text = found.text ?? (isOnDisk && !document.isDirty ? null : document.getText());
    const file = text === null ? document.fileName : path.join(scratch, name);
    if (text !== null) await writeFile(file, text);

    // Paths go into the script and not into the terminal's options, where VS Code would expand any `${...}` in them.
    const variables = {
      LIT_FILE: file,
      LIT_FOLDER: isOnDisk ? path.dirname(document.fileName) : scratch,
      LIT_TEMP_FILE: path.join(scratch, `${name}.tmp`),
      LIT_TEMP_FOLDER: scratch,
    };
    const script = [
      ...Object.entries(variables).map(([key, value]) => `${key}=${quote(value)}`),
      `mlir-lens() { command ${server.command.map(quote).join(" ")} "$@"; }`,
      `command_not_found_handle() { echo "$1: not found. Add its folder to mlirLens.run.path" >&2; return 127; }`,
      found.script,
    ];
    await terminals.run(script.join("\n"), scratch, { PATH: searchPath() });
  }

  return [command("run", run), { dispose: () => temporary && rmSync(temporary, { recursive: true, force: true }) }];
}
