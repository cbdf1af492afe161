import * as vscode from "vscode";
import { registerBytecode } from "./bytecode";
import { registerChecks } from "./checks";
import { registerDumps } from "./dumps";
import { registerExplanations } from "./explain";
import { registerExtract } from "./extract";
import { registerGraph } from "./graph";
import { registerLinks } from "./links";
import { registerPromotion } from "./promotion";
import { registerReduce } from "./reduce";
import { registerRun } from "./run";
import { Server } from "./server";
import { registerSlices } from "./slices";
import { registerStatus } from "./status";
import { registerTesting } from "./testing";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context.extensionPath);
  context.subscriptions.push(
    server,
    ...registerStatus(server),
    ...registerExplanations(),
    ...registerLinks(),
    ...registerSlices(),
    ...registerGraph(server, context.extensionUri),
    ...registerPromotion(server),
    ...registerRun(server),
    ...registerExtract(server),
    ...registerReduce(server, context.workspaceState),
    ...registerChecks(server),
    ...registerTesting(server),
    ...registerDumps(),
    ...registerBytecode(server),
  );
  server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
