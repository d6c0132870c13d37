// Finds the repositories that a tool call works in, other than "home", the one around the host's folder.
import { dirname, resolve } from "node:path";
import type { HostTool } from "../../../../hooks/event.ts";
import { type Env, pathWithin } from "../../../core/files/paths.ts";
import { findRepository, type Repository } from "../../../core/git/repository.ts";
import { shellSteps } from "../../../fingerprint/classification/cached-steps.ts";
import { foldersOf } from "../../../fingerprint/classification/folders.ts";
import { operandsOf, roleOf } from "../../../fingerprint/classification/programs.ts";

const PATHS_TRIED_MAX = 20;
/**
 * Matches what may take a command to another folder, such as `cd` or `git -C`. Other commands need no
 * parsing.
 */
const MAY_LEAVE = /\b(?:cd|pushd)\b| -C| --(?:prefix|cwd|dir)/;

/**
 * An edit may touch several repositories. A command counts for only one, so that its failure is recorded
 * once.
 */
export function otherRepositoriesOf(
  tool: HostTool,
  cwd: string,
  home: Repository | undefined,
  env: Env,
): Repository[] {
  const found = [...new Set(candidatePaths(tool, cwd, home !== undefined))]
    .filter((path) => !home || pathWithin(home.worktree, path) === undefined)
    .slice(0, PATHS_TRIED_MAX)
    .flatMap((path) => findRepository(path, env) ?? [])
    .filter(({ commonDir }) => commonDir !== home?.commonDir);
  return tool.kind === "shell" ? found.slice(0, 1) : found;
}

/** The paths whose repositories the call may work in, with the likeliest first. */
function candidatePaths(tool: HostTool, cwd: string, hasHome: boolean): string[] {
  if (tool.kind === "edit") return tool.paths.map((path) => dirname(resolve(cwd, path)));
  if (tool.kind !== "shell") return [];
  const start = resolve(cwd, tool.cwd ?? ".");
  if (hasHome && !MAY_LEAVE.test(tool.command)) return [start];
  const steps = shellSteps(tool.command);
  const folders = foldersOf(steps, start);
  // A command that starts inside a repository belongs to another only if its last step runs there.
  if (hasHome) return folders.slice(-1);
  const named = steps.flatMap((step, index) => {
    const onlyReads = roleOf(step) !== "works" && !step.args.includes("-i");
    const paths = [...step.outputs, ...(onlyReads ? [] : [step.words[0] ?? "", ...operandsOf(step)])];
    return paths.map((path) => resolve(folders[index] ?? cwd, path));
  });
  return [...folders.toReversed(), ...named];
}
