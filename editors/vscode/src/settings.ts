// Every setting that names something to run is read here, so that workspace trust is decided in one place.
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export const SECTION = "mlirLens";

export function setting<T>(name: string, fallback: T): T {
  return vscode.workspace.getConfiguration(SECTION).get<T>(name) ?? fallback;
}

/** Expands `~` and `${workspaceFolder}`. A relative path counts from the first workspace folder. */
export function resolvePath(written: string): string {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  return path.resolve(
    root,
    written.replace(/^~(?=$|[\\/])/, homedir).replaceAll("${workspaceFolder}", () => root),
  );
}

/** The program that a setting names: a path, a name to look for on PATH, or "" for none. */
export function program(name: string): string {
  const written = setting(name, "");
  if (!/[\\/]/.test(written)) return written;
  // VS Code hides an untrusted workspace's own values, but a user's `build/bin/x` would still lead into it.
  const leadsIntoWorkspace = !path.isAbsolute(written) && !written.startsWith("~");
  return leadsIntoWorkspace && !vscode.workspace.isTrusted ? "" : resolvePath(written);
}

/** The settings as the server may see them. */
export function serverSettings(): object {
  const all = JSON.parse(JSON.stringify(vscode.workspace.getConfiguration().get(SECTION)));
  return { ...all, opt: { ...all.opt, path: vscode.workspace.isTrusted ? program("opt.path") : "" } };
}

/** True in a trusted workspace. Otherwise tells the user what needs trust. */
export function requireTrust(what: string): boolean {
  if (!vscode.workspace.isTrusted) {
    void vscode.window
      .showWarningMessage(`${what} only in a trusted workspace.`, "Manage Trust")
      .then((choice) => choice && vscode.commands.executeCommand("workbench.trust.manage"));
  }
  return vscode.workspace.isTrusted;
}
