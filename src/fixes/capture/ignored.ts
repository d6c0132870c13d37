// Applies the settings `capture.ignore_commands` and `capture.ignore_paths`, with which a person keeps
// waysign away from some commands and folders.
import { resolve } from "node:path";
import { pathWithin, realPath } from "../../core/files/paths.ts";
import { relativeToWorktree } from "../../core/git/repository.ts";
import { isIgnoredPath } from "../../core/settings/ignored-paths.ts";
import type { Config } from "../../core/settings/load.ts";
import { oneLine } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { foldersOf } from "../../fingerprint/classification/folders.ts";
import { parseCommand } from "../../fingerprint/classification/shell.ts";

/**
 * Whether a command runs in an ignored folder or matches an ignored pattern. A pattern matches the first
 * words of the line or of any step in it, and `*` stands for any text.
 */
export function isIgnoredCommand(
  config: Config,
  worktree: string | undefined,
  command: string,
  cwd: string,
): boolean {
  const patterns = config.settings["capture.ignore_commands"];
  const hasPaths = config.settings["capture.ignore_paths"].length > 0;
  if (patterns.length === 0 && !hasPaths) return false;

  const steps = parseCommand(command);
  const folders = [...new Set([cwd, ...foldersOf(steps, cwd)])].flatMap(
    (folder) => (worktree && pathWithin(worktree, realPath(folder))) || [],
  );
  const lines = [command, ...steps.map(({ program, args }) => [program, ...args].join(" "))].map(oneLine);
  return (
    folders.some((folder) => isIgnoredPath(config, folder)) ||
    patterns.some((pattern) => lines.some((line) => startsLike(`${line} `, `${oneLine(pattern)} `)))
  );
}

/** The paths relative to the worktree, without those that are outside it or ignored. */
export function unignoredPaths(workspace: Workspace, paths: readonly string[]): string[] {
  const repository = workspace.requireRepository();
  const within = paths.flatMap(
    (path) => relativeToWorktree(repository, resolve(workspace.caller.cwd, path)) || [],
  );
  return [...new Set(within.map((path) => path.normalize("NFC")))].filter(
    (path) => !isIgnoredPath(workspace.config, path),
  );
}

function startsLike(line: string, pattern: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  let end = line.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const start = end < 0 ? -1 : line.indexOf(part, end);
    end = start < 0 ? -1 : start + part.length;
  }
  return end >= 0;
}
