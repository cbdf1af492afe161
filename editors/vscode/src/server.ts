// The language server's life: start, restart, settings and commands.
import { ChildProcess, spawn } from "node:child_process";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { asText } from "./commands";
import { linkToExplanation } from "./explain";
import { withWorkingLinks } from "./links";
import { serverCommand, SetupError } from "./python";
import { program, SECTION, serverSettings } from "./settings";

export const BYTECODE_SCHEME = "mlir-lens-bytecode";

// Not the sides of diffs, whose diagnostics would double those of the real file.
const DOCUMENTS = ["file", "untitled", "vscode-vfs", BYTECODE_SCHEME].map((scheme) => ({ scheme, language: "mlir" }));
// Those that the server may put in lenses and code actions.
const COMMANDS = ["promote", "run", "compareDumps", "extract", "writeChecks"].map((name) => `${SECTION}.${name}`);
const SECONDS_TO_ANSWER = 30;

export type Status = { state: "starting" | "running" | "stopped"; detail: string };

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { commands: { commands: COMMANDS } };
  }

  /** Only a server that has once answered is started again when it ends. */
  override createDefaultErrorHandler(maxRestartCount?: number): lsp.ErrorHandler {
    const usual = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (...details) =>
        this.initializeResult ? usual.error(...details) : { action: lsp.ErrorAction.Shutdown, handled: true },
      closed: () => (this.initializeResult ? usual.closed() : { action: lsp.CloseAction.DoNotRestart, handled: true }),
    };
  }

  /** Fails if the program does not answer in time, or once `signal` is aborted. */
  startOrGiveUp(signal: AbortSignal): Promise<void> {
    let timer: NodeJS.Timeout;
    return new Promise<void>((resolve, reject) => {
      signal.throwIfAborted();
      signal.onabort = () => reject(signal.reason);
      timer = setTimeout(
        () => reject(new Error(`No answer in ${SECONDS_TO_ANSWER} seconds`)),
        SECONDS_TO_ANSWER * 1000,
      );
      this.start().then(resolve, reject);
    }).finally(() => clearTimeout(timer));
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
  private isWanted = false;
  private process?: ChildProcess;
  /** Gives up on the latest start, if that is still under way. */
  private starting = new AbortController();
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly extension: string) {
    this.listeners = [
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.isWanted && this.restart()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (!this.isWanted) return;
        const affects = (name: string) => event.affectsConfiguration(`${SECTION}.${name}`);
        if (affects("server") || affects("python")) this.restart();
        else if (event.affectsConfiguration(SECTION)) void this.sendSettings();
      }),
    ];
  }

  ensureStarted(): void {
    if (!this.isWanted) this.restart();
  }

  /** Restarts queue up, so that two servers never run at once. */
  restart(): void {
    this.isWanted = true;
    const stopped = this.stop();
    const { signal } = (this.starting = new AbortController());
    this.client = stopped.then(() => this.start(signal));
  }

  async stop(): Promise<void> {
    this.starting.abort();
    const client = await this.client;
    await client?.dispose().catch((error) => this.log.warn(`The server did not stop by itself: ${error}`));
    this.process?.kill("SIGKILL");
  }

  /** Runs one of the server's commands. An error's message is fit for the user. */
  execute<T>(command: string, ...args: unknown[]): Promise<T> {
    return this.send(command, args);
  }

  /** Likewise, but gives nothing once `token` is cancelled, and has the server end what it started. */
  executeUnlessCancelled<T>(
    token: vscode.CancellationToken,
    command: string,
    ...args: unknown[]
  ): Promise<T | undefined> {
    return this.send<T>(command, args, token).catch((error) =>
      token.isCancellationRequested ? undefined : Promise.reject(error),
    );
  }

  /** Waits until the server runs. */
  async running(): Promise<lsp.LanguageClient> {
    const client = await this.client;
    if (!client?.isRunning()) throw new Error("The MLIR Lens server is not running. Its log says why.");
    return client;
  }

  dispose(): void {
    for (const each of [...this.listeners, this.statuses, this.log]) each.dispose();
  }

  private async send<T>(command: string, args: unknown[], token?: vscode.CancellationToken): Promise<T> {
    this.ensureStarted();
    const params = { command: `mlir-lens.${command}`, arguments: args };
    return (await this.running()).sendRequest(lsp.ExecuteCommandRequest.type, params, token);
  }

  private async sendSettings(): Promise<void> {
    const client = await this.client;
    if (!client?.isRunning()) return;
    await client.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: serverSettings() });
  }

  private async start(signal: AbortSignal): Promise<Client | undefined> {
    this.statuses.fire({ state: "starting", detail: "Starting the server" });
    try {
      this.command = await serverCommand(this.extension, (line) => this.log.info(line));
      this.log.info(`Starting ${this.command.join(" ")}`);
      const client = this.createClient();
      await client.startOrGiveUp(signal);
      return client;
    } catch (error) {
      this.process?.kill("SIGKILL");
      if (signal.aborted) return undefined;
      const setting = program("server.path") ? "server.path" : "python.path";
      const message = `MLIR Lens could not start ${this.command[0]} as a language server. Check the setting ${SECTION}.${setting}.`;
      this.log.error(String(error));
      void this.explainFailure(error instanceof SetupError ? error : new SetupError(message, setting));
      return undefined;
    }
  }

  /** The client would not end a program that has never answered, so it is given one that this class can end. */
  private spawn(): ChildProcess {
    const [command, ...args] = this.command;
    this.process = spawn(command, args, { cwd: this.extension, windowsHide: true });
    return this.process.on("error", (error) => this.log.error(String(error)));
  }

  private createClient(): Client {
    const client = new Client(SECTION, "MLIR Lens", async () => this.spawn(), {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      initializationOptions: serverSettings,
      initializationFailedHandler: () => false,
      middleware: {
        workspace: { configuration: (params) => params.items.map(serverSettings) },
        // A rewrite may refuse only once it is picked, and VS Code would keep the reason to itself.
        resolveCodeAction: (action, token, next) =>
          Promise.resolve(next(action, token)).catch((error: Error) => {
            const isStale = error instanceof vscode.CancellationError;
            const reason = isStale
              ? "The text has changed since this action was offered. Ask for it again."
              : error.message;
            if (!token.isCancellationRequested) void vscode.window.showWarningMessage(asText(reason));
            return action;
          }),
        provideHover: async (document, position, token, next) => {
          const hover = await next(document, position, token);
          return hover && withWorkingLinks(hover, document);
        },
        handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkToExplanation)),
      },
    });
    client.onDidChangeState(({ oldState, newState }) => {
      const version = client.initializeResult?.serverInfo?.version ?? "";
      if (newState === lsp.State.Running) this.statuses.fire({ state: "running", detail: `mlir-lens ${version}` });
      if (oldState === lsp.State.Running) this.statuses.fire({ state: "stopped", detail: "The server has stopped" });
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
