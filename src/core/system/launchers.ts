// `init` writes two launchers, which are small shell scripts, and hosts' settings name those and never the
// programs. A launcher starts the Node that ran `init`, since a project may choose one without a SQLite
// addon. Its path also survives upgrades: Codex asks its user for trust again whenever a hook's command changes.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Env, type Folders, waysignFolders } from "../files/paths.ts";
import { runProgram } from "./program.ts";

export type Program = "waysign" | "waysign-hook";

const RELAUNCHED = "WAYSIGN_RELAUNCHED";

export const launcherPath = (folders: Folders, program: Program): string =>
  join(folders.data, "bin", program);

/**
 * Runs this call again through the launcher, with the same streams. Returns false if there is no launcher, or
 * it failed.
 */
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
