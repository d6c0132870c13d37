// Hosts' settings name these two scripts and never the programs. A script names the Node that the SQLite addon was
// built for, and its path stays the same through upgrades, after which Codex would ask for trust again.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Env, type Folders, waysignFolders } from "../files/paths.ts";
import { runProgram } from "./program.ts";

export type Program = "waysign" | "waysign-hook";

const RELAUNCHED = "WAYSIGN_RELAUNCHED";

export const launcherPath = (folders: Folders, program: Program): string =>
  join(folders.data, "bin", program);

/** Hands the call over, with our streams. Returns false where there is nobody to take it. */
export function runThroughLauncher(
  program: Program,
  args: readonly string[],
  env: Env,
  input?: string,
): boolean {
  const launcher = launcherPath(waysignFolders(env, "."), program);
  if (env[RELAUNCHED] || !existsSync(launcher)) return false;
  const { status } = runProgram(launcher, args, {
    env: { ...env, [RELAUNCHED]: "1" },
    input,
    stdio: [input === undefined ? "inherit" : "pipe", "inherit", "inherit"],
  });
  return status === 0;
}
