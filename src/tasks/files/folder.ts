import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, WaysignError } from "../../base/errors.ts";
import { replaceFile } from "../../base/files.ts";
import type { Repository } from "../../base/git/repository.ts";
import { TASK_FILE_BYTES_MAX } from "../../base/limits.ts";
import { pathWithin, realPath } from "../../base/paths.ts";
import { decode } from "../../failure/decode.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** The real path of the caller's folder of task files, which need not exist. */
export function taskFolder(workspace: Workspace): string {
  const setting = workspace.config.settings["tasks.folder"];
  requireWorktree(workspace);
  const folder = insideWorktree(workspace, setting);
  if (folder) return folder;
  throw new WaysignError("bad_config", {
    message: `The folder of task files, ${setting}, is a link that leads out of the worktree.`,
    next: "Set `tasks.folder` to a real folder in the repository.",
  });
}

export function requireWorktree(workspace: Workspace): Repository {
  const repository = workspace.requireRepository();
  if (repository.worktree !== repository.gitDir) return repository;
  throw new WaysignError("no_repository", {
    message: "This is a bare repository, which has no place for files.",
    next: "Change to one of its worktrees.",
  });
}

/** A link comes with a clone, and must not make us write elsewhere. */
export function insideWorktree(workspace: Workspace, relativePath: string): string | undefined {
  const { worktree, gitDir } = workspace.requireRepository();
  if (worktree === gitDir) return undefined;
  const path = realPath(join(worktree, relativePath));
  const inner = pathWithin(worktree, path);
  return inner && !/(^|\/)\.git(\/|$)/i.test(inner) ? path : undefined;
}

/** Undefined where there is nothing, and "" for what is no plain file of a sensible size. */
export function readProjectFile(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && (stats.isFile() && stats.size <= TASK_FILE_BYTES_MAX ? decode(readFileSync(path)) : "");
}

export function writeProjectFile(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, text, 0o666);
  } catch (cause) {
    throw new WaysignError("file_unwritable", {
      message: `Cannot write ${path}: ${messageOf(cause)}.`,
      next: "The board has everything. Check that folder's permissions and free space, then try again.",
      cause,
    });
  }
}
