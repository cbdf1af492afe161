// Fills dist/ with the extension, its graph panel, and the server with all that it imports.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });

const shared = { bundle: true, minify: true, outdir: "dist", metafile: true, target: "es2022" };
const bundles = await Promise.all([
  build({ ...shared, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] }),
  build({ ...shared, entryPoints: ["src/panel/panel.ts", "src/panel/panel.css"] }),
]);

// A bundle holds others' code, whose licences must go with it.
const inputs = bundles.flatMap((bundle) => Object.keys(bundle.metafile.inputs));
const packages = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const licences = [...packages].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder}\n\n${readFileSync(join(folder, name), "utf8")}`),
);
writeFileSync("dist/licences.txt", licences.join("\n\n"));

const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
// One package serves every system, so nothing in it may be compiled.
const env = { ...process.env, MLIR_LENS_COMPILE: "0" };
const pip = (...words) =>
  execFileSync(python, ["-m", "pip", "-q", "--disable-pip-version-check", ...words], { stdio: "inherit", env });
const wheels = mkdtempSync(join(tmpdir(), "mlir-lens-"));
pip("wheel", "--no-deps", "--wheel-dir", wheels, "../..");
const anywhere = ["--platform=any", "--python-version=3.11", "--only-binary=:all:", "--no-compile"];
pip("install", ...anywhere, "--target=dist/server", join(wheels, readdirSync(wheels)[0]));
rmSync(wheels, { recursive: true });

// These name paths of the machine that built them.
const notes = readdirSync("dist/server", { recursive: true }).filter((path) => path.endsWith("direct_url.json"));
for (const path of ["bin", ...notes]) rmSync(join("dist/server", path), { recursive: true, force: true });
cpSync("scripts/launcher.py", "dist/server/__main__.py");
