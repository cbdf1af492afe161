// Finds the command that starts the server.
import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";
import { program } from "./settings";

const OLDEST = 11;
const NAMES = [["python3"], ["python"], ["py", "-3"], ...[15, 14, 13, 12, 11].map((minor) => [`python3.${minor}`])];

/** The message says what to do, and `setting` where. */
export class SetupError extends Error {
  constructor(
    message: string,
    readonly setting: string,
  ) {
    super(message);
  }
}

export async function serverCommand(extension: string, log: (line: string) => void): Promise<string[]> {
  const own = program("server.path");
  if (own) return [own];
  const chosen = program("python.path");
  let tooOld = "";
  for (const candidate of chosen ? [[chosen]] : NAMES) {
    const found = await probe(candidate, extension);
    log(`${candidate.join(" ")}: ${found ? `Python 3.${found.minor} at ${found.executable}` : "no Python 3"}`);
    // -I and -S keep the user's packages, and whatever lies in the current folder, out of the server.
    if (found && found.minor >= OLDEST) return [found.executable, "-I", "-S", path.join(extension, "dist", "server")];
    if (found) tooOld ||= `${candidate[0]} is Python 3.${found.minor}`;
  }
  const problem = tooOld || (chosen ? `${chosen} is not one` : "there is none on PATH");
  throw new SetupError(
    `MLIR Lens needs Python 3.${OLDEST} or later, and ${problem}. Install one and try again, or give its path in the setting mlirLens.python.path.`,
    "python.path",
  );
}

async function probe([command, ...flags]: string[], cwd: string) {
  const code = "import json, sys; print(json.dumps([sys.version_info[1], sys.executable]))";
  try {
    // Not in the workspace, where pyenv and its kin would let a file choose the interpreter.
    const { stdout } = await promisify(execFile)(command, [...flags, "-I", "-S", "-c", code], { cwd, timeout: 15_000 });
    const [minor, executable] = JSON.parse(stdout) as [number, string];
    return { minor, executable };
  } catch {
    return undefined;
  }
}
