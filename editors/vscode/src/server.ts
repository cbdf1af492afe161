// The language server's life: start, restart, settings and commands.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { asText } from "./commands";
import { linkToExplanation } from "./explain";
import { serverCommand, SetupError } from "./python";
import { program, SECTION, serverSettings } from "./settings";

export const BYTECODE_SCHEME = "mlir-lens-bytecode";

// Not the sides of diffs, whose diagnostics would double those of the real file.
const DOCUMENTS = ["file", "untitled", "vscode-vfs", BYTECODE_SCHEME].map((scheme) => ({ scheme, language: "mlir" }));
const LENS_COMMANDS = ["mlirLens.promote", "mlirLens.run", "mlirLens.compareDumps"];

export type Status = { state: "starting" | "running" | "stopped"; detail: string };

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { commands: { commands: LENS_COMMANDS } };
  }

  /** A failure to start gets one message, from `Server`, which says what to do. */
  override error(message: string, data?: unknown, show?: boolean | "force"): void {
    super.error(message, data, this.initializeResult ? show : false);
  }
}

export class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("MLIR Lens", { log: true });
  /** What starts `mlir-lens`, once that is known. */
  command: string[] = [];
  private readonly statuses = new vscode.EventEmitter<Status>();
  readonly onStatus = this.statuses.event;
  private client: Promise<Client | undefined> = Promise.resolve(undefined);
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly extension: string) {
    this.listeners = [
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        const affects = (name: string) => event.affectsConfiguration(`${SECTION}.${name}`);
        if (affects("server") || affects("python")) this.restart();
        else if (event.affectsConfiguration(SECTION)) void this.sendSettings();
      }),
    ];
  }

  /** Restarts queue up, so that two servers never run at once. */
  restart(): void {
    this.client = this.stop().then(() => this.start());
  }

  async stop(): Promise<void> {
    const client = await this.client;
    await client?.dispose().catch((error) => this.log.warn(`The server did not stop by itself: ${error}`));
  }

  /** Runs one of the server's commands. An error's message is fit for the user. */
  async execute<T>(command: string, ...args: unknown[]): Promise<T> {
    const client = await this.client;
    if (!client?.isRunning()) throw new Error("The MLIR Lens server is not running. Its log says why.");
    return client.sendRequest(lsp.ExecuteCommandRequest.type, { command: `mlir-lens.${command}`, arguments: args });
  }

  dispose(): void {
    for (const each of [...this.listeners, this.statuses, this.log]) each.dispose();
  }

  private async sendSettings(): Promise<void> {
    const client = await this.client;
    if (!client?.isRunning()) return;
    await client.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: serverSettings() });
  }

  private async start(): Promise<Client | undefined> {
    this.statuses.fire({ state: "starting", detail: "Starting the server" });
    try {
      this.command = await serverCommand(this.extension, (line) => this.log.info(line));
      this.log.info(`Starting ${this.command.join(" ")}`);
      const client = this.createClient();
      await client.start();
      return client;
    } catch (error) {
      const setting = program("server.path") ? "server.path" : "python.path";
      const message = `MLIR Lens could not start ${this.command[0]}. Check the setting ${SECTION}.${setting}.`;
      this.log.error(String(error));
      void this.explainFailure(error instanceof SetupError ? error : new SetupError(message, setting));
      return undefined;
    }
  }

  private createClient(): Client {
    const [command, ...args] = this.command;
    const client = new Client(
      SECTION,
      "MLIR Lens",
      { command, args, options: { cwd: this.extension } },
      {
        documentSelector: DOCUMENTS,
        outputChannel: this.log,
        revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
        initializationOptions: serverSettings,
        middleware: {
          workspace: { configuration: (params) => params.items.map(serverSettings) },
          // A rewrite may refuse only once it is picked, and VS Code would keep the reason to itself.
          resolveCodeAction: (action, token, next) =>
            Promise.resolve(next(action, token)).catch((error: Error) => {
              if (error instanceof lsp.ResponseError) void vscode.window.showWarningMessage(asText(error.message));
              return action;
            }),
          handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkToExplanation)),
        },
      },
    );
    client.onDidChangeState(({ newState }) => {
      const version = client.initializeResult?.serverInfo?.version ?? "";
      if (newState === lsp.State.Running) this.statuses.fire({ state: "running", detail: `mlir-lens ${version}` });
      if (newState === lsp.State.Stopped) this.statuses.fire({ state: "stopped", detail: "The server has stopped" });
    });
    return client;
  }

  private async explainFailure({ message, setting }: SetupError): Promise<void> {
    this.statuses.fire({ state: "stopped", detail: message });
    const actions: Record<string, () => unknown> = {
      "Open Setting": () => vscode.commands.executeCommand("workbench.action.openSettings", `${SECTION}.${setting}`),
      "Try Again": () => this.restart(),
      "Show Log": () => this.log.show(),
    };
    const choice = await vscode.window.showErrorMessage(message, ...Object.keys(actions));
    if (choice) actions[choice]();
  }
}
