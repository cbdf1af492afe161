// Installs the packaged extension in code-server, and drives that in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, afterEach, before } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const VSIX = fileURLToPath(new URL("../../mlir-lens.vsix", import.meta.url));
const PATIENCE = Number(process.env.PATIENCE_SECONDS ?? 60) * 1000;
const ATTEMPT = 8_000;
const QUIET_BROWSER = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"];
const QUIET_EDITOR = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.editor.restoreViewState": false,
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "terminal.integrated.gpuAcceleration": "off",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
};

export const HOVER = ".monaco-hover";
export const LENS = ".codelens-decoration a";
export const LINE = ".view-line";
export const NOTICE = ".notification-list-item";
export const PROBLEM = ".markers-panel .monaco-list-row";
export const STATUS = ".statusbar-item";

export const COUNTER = readFileSync(new URL("../../../../examples/counter.mlir", import.meta.url), "utf8");

/** One window for all the tests of a file, tidied after each. `files` fill its workspace. */
export function workbench(files, { settings = {}, asksForTrust = false } = {}) {
  const bench = new Workbench();
  before(() => bench.start(files, settings, asksForTrust));
  afterEach((t) => bench.reset(t.name));
  after(() => bench.stop());
  return bench;
}

function onPath(name) {
  const found = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!found) throw new Error(`${name} is not on PATH. .ci/editors installs it.`);
  return found;
}

class Workbench {
  async start(files, settings, asksForTrust) {
    this.home = mkdtempSync(join(tmpdir(), "mlir-lens-test-"));
    this.folder = join(this.home, "models");
    for (const [name, text] of Object.entries(files)) this.write(name, text);
    this.configure(settings);

    const own = ["config", "user-data-dir", "extensions-dir"].flatMap((flag) => [`--${flag}`, join(this.home, flag)]);
    // code-server needs the Node.js that lies beside it. With an empty gallery it asks no marketplace for anything.
    const PATH = dirname(onPath("code-server")) + delimiter + process.env.PATH;
    const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: this.home };
    // No test may depend on whether the machine has an LLVM.
    env.MLIR_LENS_LLVM = "";
    execFileSync(onPath("code-server"), [...own, "--install-extension", VSIX], { env });
    const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    if (!asksForTrust) flags.push("--disable-workspace-trust");
    this.server = spawn(onPath("code-server"), [...own, ...flags], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const address = new Promise((resolve, reject) => {
      this.server.stdout.on("data", (data) => /http:\/\/127\.0\.0\.1:\d+/.exec(data)?.forEach(resolve));
      this.server.on("exit", () => reject(new Error("code-server has stopped")));
    });

    this.browser = await chromium.launch({ executablePath: onPath("chromium"), args: QUIET_BROWSER });
    this.page = await this.browser.newPage({ viewport: { width: 1400, height: 900 } });
    this.page.setDefaultTimeout(PATIENCE);
    await this.page.goto(`${await address}/?folder=${encodeURIComponent(this.folder)}`);
    await this.page.locator(".explorer-item").first().waitFor();
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  write(name, text) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: 0o755 });
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** Replaces the user's settings. */
  configure(settings) {
    this.write("../user-data-dir/User/settings.json", JSON.stringify(QUIET_EDITOR));
    // code-server is a remote machine to VS Code, which takes paths of programs only from that machine's settings.
    this.write("../user-data-dir/Machine/settings.json", JSON.stringify(settings));
  }

  /** Waits for an element with some text, and returns it. */
  async see(selector, text) {
    const found = this.page.locator(selector).filter({ hasText: text, visible: true }).first();
    await found.waitFor();
    return found;
  }

  gone(selector, text) {
    return this.page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor({ state: "hidden" });
  }

  async until(condition) {
    for (const end = Date.now() + PATIENCE; !(await condition()); await setTimeout(50)) {
      if (Date.now() > end) throw new Error(`Never true: ${condition}`);
    }
  }

  /** Closes all that a test has left open. If SCREENSHOTS names a folder, a picture of it goes there first. */
  async reset(name) {
    if (process.env.SCREENSHOTS) await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    await this.page.keyboard.press("Escape");
    await this.command("Notifications: Clear All Notifications");
    // One at a time, since closing them all at once would ask about unsaved text.
    for (let count; (count = await this.page.locator(".tab").count());) {
      await this.page.locator(".tab").last().click();
      await this.command("View: Revert and Close Editor");
      await this.until(async () => (await this.page.locator(".tab").count()) < count);
    }
  }

  async click(selector, text) {
    await (await this.see(selector, text)).click();
  }

  /** The box closes if an editor that is still opening takes the focus, so this may take several attempts. */
  #type(key, text, hasText) {
    const attempt = async () => {
      await this.page.keyboard.press(key);
      await this.page.locator(".quick-input-box input").fill(text, { timeout: ATTEMPT });
      await this.page.locator(".quick-input-list .monaco-list-row", { hasText }).first().click({ timeout: ATTEMPT });
      return true;
    };
    return this.until(() => attempt().catch(() => this.page.keyboard.press("Escape")));
  }

  command(title) {
    return this.#type("F1", `>${title}`, title);
  }

  async open(name) {
    await (await this.see(".explorer-item", name)).dblclick();
    await this.see(".tab.active", name);
    await this.page
      .locator(`.monaco-editor.focused[data-uri$="${encodeURIComponent(name).replaceAll("'", "%27")}"]`)
      .waitFor();
  }

  async goTo(line, column) {
    await this.#type("Control+g", `:${line}:${column}`, String(line));
    await this.see(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  /** Shows the hover at a position. It asks again until the server is ready and the hover has the text. */
  async hover(line, column, text) {
    const hover = this.page.locator(HOVER).filter({ hasText: text, visible: true }).first();
    await this.until(async () => {
      await this.goTo(line, column);
      await this.command("Show or Focus Hover");
      return hover.waitFor({ timeout: ATTEMPT }).then(
        () => true,
        () => this.page.keyboard.press("Escape"),
      );
    });
    return hover;
  }

  /** Waits until the server has answered, for which an MLIR file must be in front. */
  ready() {
    return this.see(`${STATUS}[aria-label*="MLIR Lens is running"]`, "MLIR Lens");
  }

  /** The page inside the latest graph panel or Markdown preview. */
  get webview() {
    return this.page.frameLocator("iframe.webview").last().frameLocator("#active-frame");
  }
}
